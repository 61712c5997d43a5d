# The original paper's claims beside this study's values.

AUTHORS = None if SOURCE == "published" else "paper/reference/published/statistics.json"

stage("claims", tables=["claims"])


rule judge_claims:
    localrule: True
    input:
        **({} if STAGES["audit"]["left_out"] else {"audit": plots("audit")}),
        statistics=numbers("statistics"),
    output:
        numbers=numbers("claims"),
    log:
        logs("judge_claims"),
    params:
        **step(
            "claims",
            "audit.level",
            authors=AUTHORS,
            uses=[HOME / file for file in ("paper/claims.yaml", AUTHORS) if file],
        ),
    shell:
        RUN
