# From raw prices to screened returns and capitalisations.

from lagnet.analyses.residuals.sources import details_beside
from lagnet.analyses.returns.settings import SimulationSettings


include: "download.smk"


OWN_FILES = [GENERAL.prices, GENERAL.returns]
if GENERAL.prices and not GENERAL.prices.is_dir():
    OWN_FILES.append(details_beside(GENERAL.prices))
HAS_PROVIDER = DOWNLOADS_CAPITALISATION or SOURCE == "simulated"

stage(
    "returns",
    figures=["returns_coverage"],
    tables=["returns_reasons", "returns_exclusions", "returns_faults", "returns_doubtful"],
    files=["results/<study>/returns.parquet"],
)

if SOURCE == "simulated":
    simulation = STUDY[SimulationSettings]

    rule simulate:
        input:
            restart=RESTART,
        output:
            market="results/<study>/inputs/market.pkl",
            capitalisation="results/<study>/inputs/capitalisation.parquet",
            planted="results/<study>/simulated/planted.parquet",
        log:
            "results/<study>/logs/simulate.log",
        benchmark:
            "results/<study>/logs/simulate.tsv"
        params:
            settings=settings("simulation", "seed"),
            files=named_files,
        resources:
            mem_mb=memory(made_mb=8e-6 * simulation.coins * simulation.hours),
            runtime=minutes(),
        shell:
            script("simulate")


rule screen:
    input:
        **({} if SOURCE == "files" else {"market": "results/<study>/inputs/market.pkl"}),
        restart=RESTART,
    output:
        returns="results/<study>/returns.parquet",
        complete="results/<study>/returns/complete.parquet",
        result="results/<study>/returns/result.pkl",
        manifest="results/<study>/inputs/prices.json",
    log:
        "results/<study>/logs/screen.log",
    benchmark:
        "results/<study>/logs/screen.tsv"
    params:
        settings=settings("prices", "returns", "read", "screen", files=OWN_FILES),
        raw=checksums(*OWN_FILES),
        files=named_files,
    resources:
        mem_mb=memory(12, raw=OWN_FILES),
        runtime=minutes(raw=OWN_FILES),
    shell:
        script("screen")


rule capitalisation:
    input:
        **({"provided": "results/<study>/inputs/capitalisation.parquet"} if HAS_PROVIDER else {}),
        quality="results/<study>/returns/result.pkl",
    output:
        capitalisation="results/<study>/returns/capitalisation.pkl",
        numbers="results/<study>/numbers/returns.json",
        manifest="results/<study>/inputs/capitalisation.json",
    log:
        "results/<study>/logs/capitalisation.log",
    benchmark:
        "results/<study>/logs/capitalisation.tsv"
    params:
        settings=settings("capitalisation", "read_capitalisation", "market_cap.date"),
        raw=checksums(GENERAL.capitalisation),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("capitalisation")
