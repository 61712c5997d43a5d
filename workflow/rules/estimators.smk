# Estimators compared on planted networks, and what they find in the study's own data.

stage("estimators", figures=["estimators_curves"], tables=["estimators_scores", "estimators_edges"])


rule compare_estimators:
    input:
        returns=RETURNS,
    output:
        numbers=numbers("estimators"),
        plots=plots("estimators"),
    log:
        logs("compare_estimators"),
    params:
        **step("estimators", "estimators", "seed", *MODEL, state=CONTROLS),
    resources:
        **sized(),
    shell:
        RUN
