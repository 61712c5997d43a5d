# Counts as trawl processes: the study's extreme returns, or the counts in a file.

from lagnet.analyses.trawl.settings import TrawlSettings

COUNTS = STUDY[TrawlSettings].counts or STUDY[TrawlSettings].messages

stage(
    "trawl",
    figures=["trawl_series", "trawl_correlations", "trawl_margins", "trawl_joint"],
    tables=["trawl_summary", "trawl_choice", "trawl_parameters", "trawl_forecasts"],
    simulated=SOURCE == "simulated" and not COUNTS,
)


rule trawl_fit:
    input:
        **({} if COUNTS else {"returns": "results/<study>/returns/complete.parquet"}),
        restart=RESTART,
    output:
        result="results/<study>/trawl/result.pkl",
        numbers="results/<study>/numbers/trawl.json",
        manifest="results/<study>/inputs/counts.json",
    log:
        "results/<study>/logs/trawl_fit.log",
    benchmark:
        "results/<study>/logs/trawl_fit.tsv"
    params:
        settings=settings("trawl", "seed"),
        raw=checksums(COUNTS),
        files=named_files,
    resources:
        mem_mb=memory(raw=[COUNTS]),
        runtime=minutes(raw=[COUNTS]),
    shell:
        script("trawl")
