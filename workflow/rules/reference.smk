# Comparing a study with its committed reference, and refreshing that reference.

kept = {
    "figures": [path for path in rules.figures.input if path.endswith(".png")],
    "paper": rules.paper.output.pdf,
}


rule verify:
    localrule: True
    log:
        logs("verify"),
    threads: 256  # Snakemake lowers this to the cores that it has
    params:
        **step("verify", name=STUDY.name, study=STUDY.given | {"data": SETTINGS["data"]}),
    shell:
        RUN


rule snapshot:
    localrule: True
    input:
        **{"simulated": {}, "published": {"figures": kept["figures"]}}.get(SOURCE, kept),
        provenance=rules.provenance.output.provenance,
        numbers=rules.numbers.input.stages,
    log:
        logs("snapshot"),
    params:
        **step("snapshot", name=STUDY.name),
    shell:
        RUN
