# Comparing a study with its committed reference, and refreshing that reference.

kept = {}
if SOURCE != "simulated":
    kept["figures"] = [path for path in rules.figures.input if path.endswith(".png")]
if SOURCE not in ("simulated", "published"):
    kept["paper"] = "paper/<study>.pdf"


rule verify:
    localrule: True
    log:
        "results/<study>/logs/verify.log",
    params:
        settings=settings(config=STUDY.as_file(stated_only=True) | {"data": GENERAL.data}),
        files=named_files,
    threads: 256  # Snakemake lowers this to the cores that it has
    shell:
        script("verify")


rule snapshot:
    localrule: True
    input:
        **kept,
        provenance="results/<study>/provenance.json",
        numbers=rules.numbers.input.stages,
    log:
        "results/<study>/logs/snapshot.log",
    params:
        settings=settings(),
        files=named_files,
    shell:
        script("snapshot")
