# Which edges are real: batches of null markets, stability, and the audited edge list.

replicates, batch = SETTINGS["audit"]["replicates"], SETTINGS["audit"]["batch"]
with refusing():
    check_replicates(replicates, SETTINGS["audit"]["level"], "audit.replicates")
BATCHES = [
    f"{RESULTS}/audit/null_{k}_{min(k + batch, replicates)}.zip"
    for k in range(0, replicates, batch)
]
AUDITED = {"edges": f"{RESULTS}/audit/edges.csv", "graph": f"{RESULTS}/audit/network.graphml"}

stage(
    "audit",
    figures=["audit_null", "audit_reduction", "audit_stability"],
    tables=["audit_bands", "audit_control", "audit_edges", "audit_sensitivity"],
    files=AUDITED.values(),
)


rule null_markets:
    input:
        returns=RETURNS,
        capitalisation=CAPITALISATION,
    output:
        batch=f"{RESULTS}/audit/null_{{first}}_{{stop}}.zip",
    log:
        logs("null_markets.{first}_{stop}"),
    params:
        **step("null", "audit.method", "threshold", "seed", *MODEL, state=CONTROLS),
    resources:
        **sized(copies=16, seconds_per_mb=batch / 2),
    shell:
        RUN


rule stability:
    input:
        returns=RETURNS,
        capitalisation=CAPITALISATION,
    output:
        stability=f"{RESULTS}/audit/stability.zip",
    log:
        logs("stability"),
    params:
        **step(
            "stability",
            "audit.window",
            "audit.shuffles",
            "audit.level",
            "threshold",
            "seed",
            *MODEL,
            state=CONTROLS,
        ),
    resources:
        **sized(copies=16, seconds_per_mb=10),
    shell:
        RUN


rule audit_findings:
    input:
        returns=RETURNS,
        capitalisation=CAPITALISATION,
        estimates=ALL_ESTIMATES,
        batches=BATCHES,
        stability=rules.stability.output.stability,
    output:
        **AUDITED,
        numbers=numbers("audit"),
        plots=plots("audit"),
    log:
        logs("audit_findings"),
    params:
        **step("audit", "audit.method", "audit.control", "audit.level", "threshold"),
    resources:
        **sized(copies=5),
    shell:
        RUN
