# One job for the paper's networks, one for each further method, and one that finds their edges.

from lagnet.analyses.audit.settings import AuditSettings
from lagnet.networks.registry import PAPER_METHODS

wanted = [*STUDY[NetworkSettings].extra_methods, STUDY[AuditSettings].method]
FURTHER_METHODS = [method for method in dict.fromkeys(wanted) if method not in PAPER_METHODS]
PAPER_NETWORKS = expand("{method}/{errors}", method=PAPER_METHODS, errors=["classical", "robust"])
NETWORKS = PAPER_NETWORKS + [f"{method}/robust" for method in FURTHER_METHODS]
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
        estimates=expand("results/<study>/networks/{m}/estimates.pkl", m=PAPER_METHODS),
        t_values=expand("results/<study>/networks/{network}/t_values.csv", network=PAPER_NETWORKS),
    log:
        "results/<study>/logs/network.log",
    benchmark:
        "results/<study>/logs/network.tsv"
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
        estimates=["results/<study>/networks/{method}/estimates.pkl"],
        t_values=["results/<study>/networks/{method}/robust/t_values.csv"],
    log:
        "results/<study>/logs/network.{method}.log",
    benchmark:
        "results/<study>/logs/network.{method}.tsv"
    wildcard_constraints:
        method="|".join(FURTHER_METHODS) or "none",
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
