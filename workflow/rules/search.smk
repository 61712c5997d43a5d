# The model search: a job for each independent start, one for its checks, and one that pools them.

SEARCH = f"{RESULTS}/search"
SEARCH_KEYS = ["seed", *(f"search.{key}" for key in ("max_lags", "max_coins", "criterion"))]
# Time grows with the budget, and for the checks with the null markets too.
SEARCH_EFFORT = 1 + SETTINGS["search"]["evaluations"] / 1000

stage(
    "search",
    figures=["search_convergence", "search_network"],
    tables=["search_methods", "search_models"],
    files=[f"{SEARCH}/coefficients.csv", f"{SEARCH}/roles.csv"],
)


rule search_start:
    input:
        returns=RETURNS,
        capitalisation=CAPITALISATION,
    output:
        found=f"{SEARCH}/start{{start}}.zip",
    log:
        logs("search_start.{start}"),
    wildcard_constraints:
        start=r"\d+",
    params:
        **step("search_start", *SEARCH_KEYS, "search.evaluations"),
    threads: SETTINGS["search"]["threads"]
    resources:
        **sized(seconds_per_mb=2 * SEARCH_EFFORT),
    shell:
        RUN


rule search_checks:
    input:
        returns=RETURNS,
        capitalisation=CAPITALISATION,
    output:
        checks=f"{SEARCH}/checks.zip",
    log:
        logs("search_checks"),
    params:
        **step(
            "search_checks",
            *SEARCH_KEYS,
            "search.evaluations",
            "search.max_order",
            "search.replicates",
        ),
    threads: SETTINGS["search"]["threads"]
    resources:
        **sized(copies=12, seconds_per_mb=(2 + SETTINGS["search"]["replicates"]) * SEARCH_EFFORT),
    shell:
        RUN


rule search_findings:
    input:
        returns=RETURNS,
        capitalisation=CAPITALISATION,
        starts=expand(rules.search_start.output.found, start=range(SETTINGS["search"]["starts"])),
        checks=rules.search_checks.output.checks,
        adjacency=ADJACENCY,
    output:
        numbers=numbers("search"),
        plots=plots("search"),
        coefficients=f"{SEARCH}/coefficients.csv",
        roles=f"{SEARCH}/roles.csv",
    log:
        logs("search_findings"),
    params:
        **step("search_findings", *SEARCH_KEYS, "search.evaluations"),
    resources:
        **sized(),
    shell:
        RUN
