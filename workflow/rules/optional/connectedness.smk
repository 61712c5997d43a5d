# Diebold and Yilmaz's connectedness of the leading coins, or of named ones.

from lagnet.analyses.connectedness.settings import ConnectednessSettings

stage(
    "connectedness",
    figures=[f"connectedness_{name}" for name in ("total", "net", "network", "bands", "quantiles")],
    tables=["connectedness_table", "connectedness_nulls", "connectedness_net_positions"],
    files=["results/<study>/connectedness/rolling.csv"],
)


rule measure_connectedness:
    input:
        returns=(
            "results/<study>/returns.parquet"
            if STUDY[ConnectednessSettings].coins
            else "results/<study>/returns/complete.parquet"
        ),
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        result="results/<study>/connectedness/result.pkl",
        rolling="results/<study>/connectedness/rolling.csv",
        numbers="results/<study>/numbers/connectedness.json",
    log:
        "results/<study>/logs/measure_connectedness.log",
    benchmark:
        "results/<study>/logs/measure_connectedness.tsv"
    params:
        settings=settings("connectedness", "seed"),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("connectedness")
