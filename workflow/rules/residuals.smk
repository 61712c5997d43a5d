"""Networks and forecasts net of the market: for the study's panel, and for minute bars if any."""

from lagnet.networks.names import PAPER_METHODS

RESIDUALS = f"{RESULTS}/residuals"


def word_or_path(setting, *words):
    value = SETTINGS["residuals"][setting]
    return value if value in words else os.path.normpath(ORIGIN / Path(value).expanduser())


def details_of(bars):
    """G-Research's file of names and weights, if these bars come with one."""
    details = Path(bars, "asset_details.csv") if os.path.isdir(bars) else Path(bars).with_name("asset_details.csv")
    return str(details) if details.is_file() else None


BARS, BAR_WEIGHTS = word_or_path("bars", "auto", "none"), word_or_path("weights", "auto", "capitalisation", "equal")
PANEL_WEIGHTS = word_or_path("panel_weights", "capitalisation", "equal")
if BARS == "auto":
    own = SETTINGS["prices"]
    competition = own and Path(own).name.startswith("train.") and details_of(own)
    BARS = {"simulated": "simulated", "binance": str(Path(SETTINGS["data"], "minute2021/train.csv.gz"))}.get(SOURCE, own if competition else "none")
BAR_FILES = [BARS, details_of(BARS)] if os.path.isabs(BARS) else []
if BAR_WEIGHTS == "auto":
    BAR_WEIGHTS = BAR_FILES and details_of(BARS) or "equal"


def file_state(*choices):
    return fingerprint(*(choice for choice in choices if choice and os.path.isabs(choice)))


stage(
    "residuals",
    figures=["residuals_networks"] + ["residuals_pair", "residuals_all"] * (BARS != "none"),
    tables=["residuals_edges", "residuals_forecasts"],
)


rule residuals_panel:
    input:
        returns=RETURNS,
        capitalisation=CAPITALISATION,
    output:
        result=f"{RESIDUALS}/panel.zip",
        residuals=f"{RESIDUALS}/returns.parquet",
        t_values=expand(f"{RESIDUALS}/networks/{{m}}/{{e}}/t_values.csv", m=PAPER_METHODS, e=["classical", "robust"]),
        manifest=manifest("panel_weights"),
    log:
        logs("residuals_panel"),
    params:
        **step("residuals_panel", "residuals.panel_window", "residuals.replicates", "seed", weights=PANEL_WEIGHTS, state=file_state(PANEL_WEIGHTS)),
    resources:
        **sized(16, 4),
    shell:
        RUN


if BARS != "none":

    rule residuals_minute:
        input:
            capitalisation=CAPITALISATION,
        output:
            result=f"{RESIDUALS}/minute.zip",
            dataset=f"{RESIDUALS}/features_and_targets.parquet",
            manifest=manifest("minute_bars"),
        log:
            logs("residuals_minute"),
        params:
            **step(
                "residuals_minute",
                *(f"residuals.{key}" for key in ["assets", "pair", "horizon", "window", "lags", "replicates"]),
                "seed",
                bars=BARS,
                weights=BAR_WEIGHTS,
                details=BAR_FILES and details_of(BARS),
                state=file_state(*BAR_FILES, BAR_WEIGHTS),
            ),
        resources:
            mem_mb=lambda _, attempt: attempt * 8000,
            runtime=lambda _, attempt: attempt * 20,
        shell:
            RUN


rule residuals_findings:
    input:
        panel=rules.residuals_panel.output.result,
        capitalisation=CAPITALISATION,
        **({} if BARS == "none" else {"minute": rules.residuals_minute.output.result}),
    output:
        numbers=numbers("residuals"),
        plots=plots("residuals"),
    log:
        logs("residuals_findings"),
    params:
        **step("residuals", "threshold"),
    resources:
        **sized(2),
    shell:
        RUN
