# The model search: a job for each independent start, one for its checks, and one that pools them.

from lagnet.analyses.search.settings import SearchSettings

SEARCH = STUDY[SearchSettings]
SEARCH_KEYS = ["search.max_lags", "search.max_coins", "search.criterion", "search.evaluations"]
SEARCH_EFFORT = 1 + SEARCH.evaluations / 1000
DEMONSTRATIONS = GENERAL.document == "replication"

stage(
    "search",
    figures=["search_convergence" if DEMONSTRATIONS else "search_orders", "search_network"],
    tables=["search_methods"] * DEMONSTRATIONS + ["search_models"],
    files=["results/<study>/search/coefficients.csv", "results/<study>/search/roles.csv"],
)


rule search_start:
    input:
        returns="results/<study>/returns/complete.parquet",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        found="results/<study>/search/start{start}.pkl",
    log:
        "results/<study>/logs/search_start.{start}.log",
    benchmark:
        "results/<study>/logs/search_start.{start}.tsv"
    wildcard_constraints:
        start=r"\d+",
    params:
        settings=settings("seed", *SEARCH_KEYS, demonstrations=DEMONSTRATIONS),
        files=named_files,
    threads: SEARCH.threads
    resources:
        mem_mb=memory(),
        runtime=minutes(2 * SEARCH_EFFORT),
    shell:
        script("search_start")


rule search_checks:
    input:
        returns="results/<study>/returns/complete.parquet",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        checks="results/<study>/search/checks.pkl",
    log:
        "results/<study>/logs/search_checks.log",
    benchmark:
        "results/<study>/logs/search_checks.tsv"
    params:
        settings=settings(
            "seed",
            *SEARCH_KEYS,
            "search.max_order",
            "search.replicates",
            demonstrations=DEMONSTRATIONS,
        ),
        files=named_files,
    threads: SEARCH.threads
    priority: 1
    resources:
        mem_mb=memory(12),
        runtime=minutes((2 + SEARCH.replicates) * SEARCH_EFFORT),
    shell:
        script("search_checks")


rule search_findings:
    input:
        returns="results/<study>/returns/complete.parquet",
        capitalisation="results/<study>/returns/capitalisation.pkl",
        starts=expand("results/<study>/search/start{start}.pkl", start=range(SEARCH.starts)),
        checks="results/<study>/search/checks.pkl",
        adjacencies="results/<study>/networks/adjacencies.pkl",
    output:
        coefficients="results/<study>/search/coefficients.csv",
        roles="results/<study>/search/roles.csv",
        result="results/<study>/search/result.pkl",
        numbers="results/<study>/numbers/search.json",
    log:
        "results/<study>/logs/search_findings.log",
    benchmark:
        "results/<study>/logs/search_findings.tsv"
    params:
        settings=settings(*SEARCH_KEYS),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("search")
