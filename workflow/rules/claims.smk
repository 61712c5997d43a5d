# The original paper's claims beside this study's values.

from lagnet.pipeline.paths import PACKAGE

AUTHORS = None if SOURCE == "published" else "paper/reference/published/statistics.json"
audited = {} if WIRING.stages["audit"].left_out else {"audit": "results/<study>/audit/result.pkl"}

stage("claims", tables=["claims"])


rule judge_claims:
    localrule: True
    input:
        **audited,
        statistics="results/<study>/numbers/statistics.json",
    output:
        numbers="results/<study>/numbers/claims.json",
    log:
        "results/<study>/logs/judge_claims.log",
    params:
        settings=settings("audit.level", authors=AUTHORS),
        files=named_files,
    shell:
        script("claims", uses=[PACKAGE / "analyses/claims/claims.yaml", AUTHORS and HOME / AUTHORS])
