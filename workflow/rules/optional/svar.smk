# Structural VARs in one job, and their comparison with the network in a second, cheap one.

stage(
    "svar",
    figures=["svar_tutorial", "svar_impact", "svar_responses", "svar_shares"],
    tables=["svar_example", "svar_estimates", "svar_connectedness"],
    files=["results/<study>/svar/responses.csv"],
)


rule svar_models:
    input:
        returns="results/<study>/returns/complete.parquet",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        example="results/<study>/svar/example.pkl",
        leaders="results/<study>/svar/leaders.pkl",
        responses="results/<study>/svar/responses.csv",
    log:
        "results/<study>/logs/svar_models.log",
    benchmark:
        "results/<study>/logs/svar_models.tsv"
    params:
        settings=settings("svar", "seed"),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("svar_models")


rule svar_findings:
    input:
        example="results/<study>/svar/example.pkl",
        leaders="results/<study>/svar/leaders.pkl",
        adjacencies="results/<study>/networks/adjacencies.pkl",
    output:
        result="results/<study>/svar/result.pkl",
        numbers="results/<study>/numbers/svar.json",
    log:
        "results/<study>/logs/svar_findings.log",
    benchmark:
        "results/<study>/logs/svar_findings.tsv"
    params:
        settings=settings(),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("svar")
