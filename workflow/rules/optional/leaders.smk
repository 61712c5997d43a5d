# Who leads whom: the market's delay, longer bars, replication between periods, and a forecast.

from lagnet.analyses.leaders.settings import LeaderSettings

VOLUMES = STUDY[LeaderSettings].volumes
PRICED = {"market": "results/<study>/inputs/market.pkl"} if VOLUMES and SOURCE != "files" else {}

stage(
    "leaders",
    figures=["leaders_delay", "leaders_horizons", "leaders_replication", "leaders_forecast"],
    tables=[
        "leaders_delays",
        "leaders_bars",
        "leaders_periods",
        "leaders_changes",
        "leaders_scores",
        "leaders_entropy",
    ],
    files=["results/<study>/leaders/delays.csv", "results/<study>/leaders/replication.csv"],
)


rule find_leaders:
    input:
        **PRICED,
        returns="results/<study>/returns.parquet",
        complete="results/<study>/returns/complete.parquet",
        quality="results/<study>/returns/result.pkl",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        delays="results/<study>/leaders/delays.csv",
        replication="results/<study>/leaders/replication.csv",
        result="results/<study>/leaders/result.pkl",
        numbers="results/<study>/numbers/leaders.json",
        manifest="results/<study>/inputs/volumes.json",
    log:
        "results/<study>/logs/find_leaders.log",
    benchmark:
        "results/<study>/logs/find_leaders.tsv"
    params:
        settings=settings(
            "leaders",
            "simulation",
            "read",
            "prices",
            "returns",
            "threshold",
            "seed",
            simulated=SOURCE == "simulated",
            files=[VOLUMES] if VOLUMES else [],
        ),
        raw=checksums(VOLUMES),
        files=named_files,
    priority: 1
    resources:
        mem_mb=memory(8, raw=[VOLUMES]),
        runtime=minutes(STUDY[LeaderSettings].replicates / 2),
    shell:
        script("leaders")
