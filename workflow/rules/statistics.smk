# The replication: the paper's Figures 1 to 6 and Tables 1 to 3.

from_prices = (
    {} if SOURCE == "published" else {"returns": RETURNS, "var": ESTIMATES.format(method="var")}
)
planted = {"planted": PLANTED} if SOURCE == "simulated" else {}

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


rule replication:
    input:
        **from_prices,
        **planted,
        adjacency=ADJACENCY,
        capitalisation=CAPITALISATION,
    output:
        numbers=numbers("statistics"),
        plots=plots("statistics"),
    log:
        logs("replication"),
    group:
        "replication"
    params:
        **step("replication", "threshold"),
    resources:
        **sized(),
    shell:
        RUN
