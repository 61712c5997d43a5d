"""From raw prices to screened returns and capitalisations."""

FOLDER = Path(SETTINGS["data"], "crypto2021")
PRICE_FILE = {"files": SETTINGS["prices"], "binance": str(FOLDER / "prices.csv.gz")}.get(SOURCE)
CAPITALISATION_FILE = SETTINGS["capitalisation"] or (
    str(FOLDER / "capitalisation.csv") if SOURCE == "binance" else None
)
PLANTED = f"{RESULTS}/simulated/planted.parquet"

stage("returns", files=[RETURNS, CAPITALISATION])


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
        **sized(),
    shell:
        RUN


rule screen:
    input:
        **({"prices": rules.simulate.output.prices} if SOURCE == "simulated" else {}),
    output:
        returns=RETURNS,
        numbers=numbers("returns"),
        manifest=manifest("prices"),
    log:
        logs("screen"),
    params:
        **step("returns", file=PRICE_FILE, state=fingerprint(PRICE_FILE)),
    resources:
        **sized(),
    shell:
        RUN


rule capitalisation:
    input:
        returns=RETURNS,
        **({"simulated": rules.simulate.output.capitalisation} if SOURCE == "simulated" else {}),
    output:
        capitalisation=CAPITALISATION,
    log:
        logs("capitalisation"),
    params:
        **step("capitalisation", file=CAPITALISATION_FILE, state=fingerprint(CAPITALISATION_FILE)),
    resources:
        **sized(),
    shell:
        RUN
