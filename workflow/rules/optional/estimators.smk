# Estimators compared on planted networks, and what they find in the study's own data.

stage("estimators", figures=["estimators_curves"], tables=["estimators_scores", "estimators_edges"])


rule compare_estimators:
    input:
        returns="results/<study>/returns/complete.parquet",
    output:
        result="results/<study>/estimators/result.pkl",
        numbers="results/<study>/numbers/estimators.json",
    log:
        "results/<study>/logs/compare_estimators.log",
    benchmark:
        "results/<study>/logs/compare_estimators.tsv"
    params:
        settings=settings("estimators", "seed", "networks.lags", "networks.controls"),
        raw=checksums(STUDY[NetworkSettings].controls),
        files=named_files,
    priority: 1
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("estimators")
