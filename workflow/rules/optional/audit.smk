# Which edges are real: batches of null markets, stability, and the audited edge list.
# Its jobs have priority, so that short ones of other stages fill the cores at the end.

replicates, batch = STUDY[AuditSettings].replicates, STUDY[AuditSettings].batch
BATCHES = [f"{first}_{min(first + batch, replicates)}" for first in range(0, replicates, batch)]

stage(
    "audit",
    figures=["audit_network", "audit_null", "audit_reduction", "audit_stability"],
    tables=["audit_bands", "audit_control", "audit_edges", "audit_sensitivity"],
    files=["results/<study>/audit/edges.csv", "results/<study>/audit/network.graphml"],
)


rule audited_network:
    input:
        returns="results/<study>/returns.parquet",
    output:
        audited="results/<study>/audit/audited.pkl",
    log:
        "results/<study>/logs/audited_network.log",
    benchmark:
        "results/<study>/logs/audited_network.tsv"
    params:
        settings=settings(
            "audit.method",
            "audit.control",
            "audit.level",
            "audit.bounce_replicates",
            "seed",
            "networks.lags",
            "networks.controls",
        ),
        raw=checksums(STUDY[NetworkSettings].controls),
        files=named_files,
    priority: 2
    resources:
        mem_mb=memory(20),
        runtime=minutes(2 + STUDY[AuditSettings].bounce_replicates),
    shell:
        script("audited_network")


rule null_markets:
    input:
        returns="results/<study>/returns.parquet",
        complete="results/<study>/returns/complete.parquet",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        batch="results/<study>/audit/null_{first}_{stop}.pkl",
    log:
        "results/<study>/logs/null_markets.{first}_{stop}.log",
    benchmark:
        "results/<study>/logs/null_markets.{first}_{stop}.tsv"
    wildcard_constraints:
        first=r"\d+",
        stop=r"\d+",
    params:
        settings=settings("audit.method", "threshold", "seed", "networks.lags", "networks.controls"),
        raw=checksums(STUDY[NetworkSettings].controls),
        files=named_files,
    priority: 2
    resources:
        mem_mb=memory(16),
        runtime=minutes(batch / 2),
    shell:
        script("null_markets")


rule stability:
    input:
        returns="results/<study>/returns/complete.parquet",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        stability="results/<study>/audit/stability.pkl",
    log:
        "results/<study>/logs/stability.log",
    benchmark:
        "results/<study>/logs/stability.tsv"
    params:
        settings=settings(
            "audit.window", "audit.shuffles", "audit.level", "threshold", "seed", "networks.lags", "networks.controls"
        ),
        raw=checksums(STUDY[NetworkSettings].controls),
        files=named_files,
    priority: 2
    resources:
        mem_mb=memory(16),
        runtime=minutes(10),
    shell:
        script("stability")


rule audit_findings:
    input:
        audited="results/<study>/audit/audited.pkl",
        capitalisation="results/<study>/returns/capitalisation.pkl",
        estimates=ESTIMATES,
        batches=expand("results/<study>/audit/null_{batch}.pkl", batch=BATCHES),
        stability="results/<study>/audit/stability.pkl",
    output:
        edges="results/<study>/audit/edges.csv",
        graph="results/<study>/audit/network.graphml",
        result="results/<study>/audit/result.pkl",
        numbers="results/<study>/numbers/audit.json",
    log:
        "results/<study>/logs/audit_findings.log",
    benchmark:
        "results/<study>/logs/audit_findings.tsv"
    params:
        settings=settings("audit.method", "audit.control", "audit.level", "threshold"),
        files=named_files,
    priority: 2
    resources:
        mem_mb=memory(5),
        runtime=minutes(),
    shell:
        script("audit")
