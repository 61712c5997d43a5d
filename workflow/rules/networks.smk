# One job a network, and one that turns their t-values into edges.

from lagnet.analyses.audit.settings import AuditSettings
from lagnet.networks.registry import PAPER_METHODS

wanted = [*STUDY[NetworkSettings].extra_methods, STUDY[AuditSettings].method]
FURTHER_METHODS = [method for method in dict.fromkeys(wanted) if method not in PAPER_METHODS]
NETWORKS = [f"{method}/{errors}" for method in PAPER_METHODS for errors in ("classical", "robust")]
NETWORKS += [f"{method}/robust" for method in FURTHER_METHODS]
ESTIMATES = expand("results/<study>/networks/{m}/estimates.pkl", m=PAPER_METHODS + FURTHER_METHODS)

stage(
    "networks",
    files=expand(
        "results/<study>/networks/{network}/{file}",
        network=NETWORKS,
        file=["t_values.csv", "edges.csv", "network.graphml"],
    ),
)


rule network:
    input:
        returns="results/<study>/returns/complete.parquet",
    output:
        estimates="results/<study>/networks/{method}/estimates.pkl",
        classical="results/<study>/networks/{method}/classical/t_values.csv",
        robust="results/<study>/networks/{method}/robust/t_values.csv",
    log:
        "results/<study>/logs/network.{method}.log",
    benchmark:
        "results/<study>/logs/network.{method}.tsv"
    wildcard_constraints:
        method="|".join(PAPER_METHODS),
    params:
        settings=settings("networks.lags", "networks.controls", "networks.full_files"),
        raw=checksums(STUDY[NetworkSettings].controls),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("network")


rule further_network:
    input:
        returns="results/<study>/returns/complete.parquet",
    output:
        estimates="results/<study>/networks/{method}/estimates.pkl",
        robust="results/<study>/networks/{method}/robust/t_values.csv",
    log:
        "results/<study>/logs/network.{method}.log",
    benchmark:
        "results/<study>/logs/network.{method}.tsv"
    wildcard_constraints:
        method="|".join(FURTHER_METHODS) or "none",
    priority: 1  # the longest of the stage's jobs
    params:
        settings=settings("networks.lags", "networks.controls", "networks.full_files"),
        raw=checksums(STUDY[NetworkSettings].controls),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("network")


rule edges:
    input:
        estimates=ESTIMATES,
    output:
        edges=expand("results/<study>/networks/{network}/edges.csv", network=NETWORKS),
        graphs=expand("results/<study>/networks/{network}/network.graphml", network=NETWORKS),
        adjacencies="results/<study>/networks/adjacencies.pkl",
        numbers="results/<study>/numbers/networks.json",
        manifest="results/<study>/inputs/controls.json",
    log:
        "results/<study>/logs/edges.log",
    benchmark:
        "results/<study>/logs/edges.tsv"
    group:
        "statistics"
    params:
        settings=settings("threshold", "networks.controls", "networks.full_files"),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("edges")
