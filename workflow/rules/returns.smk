# From raw prices to screened returns and capitalisations.


include: "download.smk"


PLANTED = f"{RESULTS}/simulated/planted.parquet"
OWN_FILES = [path for path in (SETTINGS["prices"], SETTINGS["returns"]) if path]
OWN_FILES += [
    str(f) for path in OWN_FILES if (f := Path(path).with_name("asset_details.csv")).exists()
]
PRICES, PROVIDED = {}, {}
if SOURCE == "binance":
    PRICES["prices"] = rules.download_prices.output.prices
    PRICES["evidence"] = rules.download_prices.output.evidence
if DOWNLOADS_CAPITALISATION:
    PROVIDED["provided"] = rules.download_capitalisation.output.table

stage(
    "returns",
    figures=["returns_coverage"],
    tables=["returns_reasons", "returns_exclusions", "returns_faults", "returns_doubtful"],
    files=[RETURNS, CAPITALISATION],
)

if SOURCE == "simulated":

    rule simulate:
        output:
            prices=f"{RESULTS}/simulated/prices.parquet",
            capitalisation=f"{RESULTS}/simulated/capitalisation.parquet",
            planted=PLANTED,
        log:
            logs("simulate"),
        params:
            **step("simulate", "simulation", "seed"),
        resources:
            **sized(
                made_mb=8e-6 * SETTINGS["simulation"]["coins"] * SETTINGS["simulation"]["hours"]
            ),
        shell:
            RUN

    PRICES["prices"] = rules.simulate.output.prices
    PROVIDED["provided"] = rules.simulate.output.capitalisation


rule screen:
    input:
        **PRICES,
    output:
        **({"manifest": manifest("prices")} if OWN_FILES else {}),
        returns=RETURNS,
        screening=SCREENING,
        plots=plots("returns"),
    log:
        logs("screen"),
    params:
        **step(
            "returns",
            "screen",
            "returns",
            files=[*map(portable, OWN_FILES)],
            state=fingerprint(*OWN_FILES),
        ),
    resources:
        **sized(copies=12, raw=OWN_FILES),
    shell:
        RUN


rule capitalisation:
    input:
        **PROVIDED,
        screening=SCREENING,
    output:
        capitalisation=CAPITALISATION,
        numbers=numbers("returns"),
        manifest=manifest("capitalisation"),
    log:
        logs("capitalisation"),
    params:
        **step(
            "capitalisation",
            "capitalisation",
            "market_cap.date",
            state=fingerprint(SETTINGS["capitalisation"]),
        ),
    resources:
        **sized(),
    shell:
        RUN
