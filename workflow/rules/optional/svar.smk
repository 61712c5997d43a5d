# Structural VARs in one job, and their comparison with the network in a second, cheap one.

from lagnet.analyses.svar.settings import SvarSettings

DEMONSTRATIONS = GENERAL.document == "replication"
SVAR_EXAMPLE = {"example": "results/<study>/svar/example.pkl"} if DEMONSTRATIONS else {}

stage(
    "svar",
    figures=["svar_tutorial"] * DEMONSTRATIONS + ["svar_impact", "svar_responses", "svar_shares"],
    tables=["svar_example"] * DEMONSTRATIONS + ["svar_estimates", "svar_connectedness"],
    files=["results/<study>/svar/responses.csv"],
)


rule svar_models:
    input:
        **({"ragged": "results/<study>/returns.parquet"} if STUDY[SvarSettings].coins else {}),
        returns="results/<study>/returns/complete.parquet",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        **SVAR_EXAMPLE,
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
        **SVAR_EXAMPLE,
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
