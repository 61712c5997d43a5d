# %% [markdown]
# # The four studies side by side

# %%
import pandas as pd

from lagnet.project import Table, read_result, save_results

STUDIES = {
    "crypto2021": "2021",
    "crypto2022": "2022",
    "crypto2023": "2023",
    "crypto5m": "Five minutes",
}


def side_by_side(stage: str, rows: dict[str, str], caption: str) -> Table:
    """One row for each of a stage's numbers, and one column a study. Shares are in per cent."""
    table = pd.DataFrame({"": list(rows.values())})
    for study, title in STUDIES.items():
        numbers = read_result(f"results/{study}/numbers/{stage}.json")
        values = [numbers.get(key) for key in rows]
        table[title] = pd.Series(
            [
                100 * value if value is not None and key.endswith(("_share", "_rate")) else value
                for key, value in zip(rows, values, strict=True)
            ],
            dtype=object,
        )
    return Table(table, caption)


# %%
tables = {
    "panels": side_by_side(
        "returns",
        {
            "listed": "Series in the data",
            "coins": "Coins that the screen keeps",
            "complete_coins": "Coins of the complete panel",
            "complete_rows": "Bars of the complete panel",
        },
        "The four panels. The first three have hourly bars.",
    ),
    "noise": side_by_side(
        "audit",
        {
            "var_null_rate": "Unrelated pairs that the classical test flags (%)",
            "var_cross_edges": "Classical edges",
            "var_cross_edges_null": "Their mean in null markets",
            "var_cross_edges_p": "p-value",
            "var_cross_max": "Targets of the largest classical hub",
            "var_cross_max_null": "Their mean in null markets",
            "var_cross_max_p": "p-value",
            "edges": "Audited edges",
        },
        "The classical VAR network against markets with no lagged effect between coins, and the "
        "audited network. All counts are of edges between different coins.",
    ),
    "delays": side_by_side(
        "leaders",
        {
            "late": "Late coins",
            "early": "Early coins",
            "at_once_share": "Share of a move that late coins take up at once (%)",
            "capitalisation_rho": "ρ of delay with capitalisation",
            "traded_rho": "ρ of delay with traded value",
            "delay_halves_rho": "ρ of delay between the halves of the sample",
        },
        "Delay behind the market, at a false discovery rate of 5%. Each ρ is a rank correlation. "
        "A dash marks a panel whose volumes we lack.",
    ),
    "connectedness": side_by_side(
        "connectedness",
        {
            "total_share": "Total index (%)",
            "simultaneous_share": "With every lagged effect removed (%)",
            "lagged_share": "From lagged effects alone (%)",
            "lagged_null_upper_share": "Upper end of its 95% null band (%)",
            "lagged_p": "p-value",
        },
        "Connectedness of the leading coins' returns.",
    ),
    "forecasts": side_by_side(
        "leaders",
        {
            "forecast_weighted_r2_share": "Weighted R², own lags, market and edges (%)",
            "lasso_weighted_r2_share": "Weighted R², lasso (%)",
            "ridge_weighted_r2_share": "Weighted R², ridge (%)",
            "var_weighted_r2_share": "Weighted R², full VAR (%)",
            "forecast_fee": "Break-even fee (basis points)",
            "forecast_fee_after_waiting": "The same if trades wait one bar",
        },
        "Forecasts fitted on the first half of each panel and scored on the second. The fees are "
        "those of the first model.",
    ),
}

# %% [markdown]
# A claim counts as more than noise if it holds and its effect exceeds the null markets'.

# %%
years = {
    title: read_result(f"results/{s}/tables/claims.csv") for s, title in [*STUDIES.items()][:3]
}
holds = pd.DataFrame(
    {year: table["Holds here"].isin(["yes", "as noise"]) for year, table in years.items()}
)
exceeds = holds & pd.DataFrame(
    {year: table["Exceeds null (p)"].str.startswith("yes") for year, table in years.items()}
)
verdicts = pd.DataFrame({year: table["Holds here"] for year, table in years.items()})
verdicts = verdicts.mask(exceeds, "beyond noise")
verdicts.insert(0, "Claim (rule)", years["2021"]["Claim (rule)"])
tables["claims"] = Table(
    verdicts,
    "Whether each claim of the original holds under its own test. One that holds is beyond noise "
    "if its effect exceeds the null markets' at 5%, and otherwise holds as noise would. A plain "
    "yes marks a claim that names no effect to set against a null.",
    widths={"Claim (rule)": 0.56},
)

# %%
audit, leaders = (
    pd.DataFrame([read_result(f"results/{study}/numbers/{stage}.json") for study in STUDIES])
    for stage in ("audit", "leaders")
)
daily = leaders[leaders.longest_bar == "1d"]
numbers = {
    "claims_always": holds.all(axis=1).sum(),
    "claims_always_beyond": exceeds.all(axis=1).sum(),
    "hub_panels": audit.var_cross_max_exceeds.sum(),
    "least_null_share": (audit.var_cross_edges_null / audit.var_cross_edges).min(),
    "daily_findings": (daily.longest_edges + daily.longest_late).sum(),
    "forecast_wins": leaders.forecast_beats_rivals.sum(),
    "highest_fee": leaders.forecast_fee.max(),
    "highest_fee_after_waiting": leaders.forecast_fee_after_waiting.max(),
}
save_results("compare", numbers, tables)
