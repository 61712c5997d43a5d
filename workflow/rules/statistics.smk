# The original paper's Figures 1 to 6 and Tables 1 to 3.

from_prices = {
    "returns": "results/<study>/returns/complete.parquet",
    "var": "results/<study>/networks/var/estimates.pkl",
}
planted = {"planted": "results/<study>/simulated/planted.parquet"} if SOURCE == "simulated" else {}

stage(
    "statistics",
    figures=[
        "figure1_capitalisation",
        "figure2_network",
        "figure3_out_degree",
        "figure4_in_degree",
        "figure5_surrogates",
        "figure6_reduction",
    ],
    tables=[
        "table1_returns",
        "table2_statistics",
        "table3_classification",
        "capitalisation_dates",
        *planted,
    ],
)


rule network_statistics:
    input:
        **({} if SOURCE == "published" else from_prices),
        **planted,
        adjacencies="results/<study>/networks/adjacencies.pkl",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        result="results/<study>/statistics/result.pkl",
        numbers="results/<study>/numbers/statistics.json",
    log:
        "results/<study>/logs/network_statistics.log",
    benchmark:
        "results/<study>/logs/network_statistics.tsv"
    group:
        "statistics"
    params:
        settings=settings("threshold"),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("network_statistics")
