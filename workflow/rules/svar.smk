# Structural VARs in one job, and their comparison with the network in a second, cheap one.

stage(
    "svar",
    figures=["svar_tutorial", "svar_impact", "svar_responses", "svar_shares"],
    tables=["svar_example", "svar_estimates", "svar_connectedness"],
    files=[f"{RESULTS}/svar/responses.csv"],
)


rule svar_models:
    input:
        returns=RETURNS,
        capitalisation=CAPITALISATION,
    output:
        models=f"{RESULTS}/svar/models.zip",
        responses=f"{RESULTS}/svar/responses.csv",
    log:
        logs("svar_models"),
    params:
        **step("svar_models", "svar", "seed"),
    resources:
        **sized(),
    shell:
        RUN


rule svar_findings:
    input:
        models=rules.svar_models.output.models,
        adjacency=ADJACENCY,
    output:
        numbers=numbers("svar"),
        plots=plots("svar"),
    log:
        logs("svar_findings"),
    params:
        **step("svar_findings"),
    resources:
        **sized(),
    shell:
        RUN
