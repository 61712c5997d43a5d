# A project of the user's own: a module for each file in studies/, and the manuscript's rules.

from lagnet.pipeline.paths import HOME, PACKAGE
from lagnet.pipeline.project import Project
from lagnet.pipeline.wiring import main_outputs, refusing

with refusing():
    PROJECT = Project(workflow, config)

PYTHON = '"$LAGNET_PYTHON"'  # for the shell commands of the user's rules

for study_name, study_config in PROJECT.configs.items():
    rule_prefix = f"{study_name}_"

    module:
        name: study_name
        snakefile: str(HOME / "Snakefile")
        config: study_config

    use rule * from study_name as rule_prefix*


PAPER = PROJECT.paper


rule submission:
    localrule: True
    input:
        unpack(PROJECT.quoted),
        manuscript=PROJECT.manuscript_files,
    output:
        archive="paper/main.zip",
    log:
        "results/main/logs/submission.log",
    params:
        settings=PROJECT.settings,
        files=PAPER.named_files,
    shell:
        PAPER.script("project_manuscript")


rule paper:
    input:
        archive="paper/main.zip",
    output:
        pdf="paper/main.pdf",
    log:
        "results/main/logs/paper.log",
    params:
        settings=PAPER.settings("engine"),
        files=PAPER.named_files,
    shell:
        PAPER.script("paper", uses=PACKAGE.glob("report/typst/*"))


rule numbers:
    localrule: True
    input:
        unpack(PROJECT.recorded),
    output:
        record="results/main/numbers.json",
    log:
        "results/main/logs/numbers.log",
    params:
        settings=PROJECT.settings,
        files=PAPER.named_files,
    shell:
        PAPER.script("project_numbers")


rule snapshot:
    localrule: True
    input:
        record="results/main/numbers.json",
        paper="paper/main.pdf",
    log:
        "results/main/logs/snapshot.log",
    params:
        settings=PAPER.settings(),
        files=PAPER.named_files,
    shell:
        PAPER.script("project_snapshot")


rule verify:
    localrule: True
    log:
        "results/main/logs/verify.log",
    params:
        settings=PAPER.settings(config=PROJECT.overrides),
        files=PAPER.named_files,
    threads: 256  # Snakemake lowers this to the cores that it has
    shell:
        PAPER.script("project_verify")


PAPER.inspect()
main_outputs.clear()
for name in PROJECT.configs:
    main_outputs[f"PDF of {name}"] = f"paper/{name}.pdf"
    main_outputs[f"Explorer of {name}"] = f"results/{name}/explorer.html"
main_outputs |= {"LaTeX source": "paper/main.zip", "Paper": "paper/main.pdf"}


onstart:
    PROJECT.start()


onsuccess:
    PROJECT.finish(succeeded=True)


onerror:
    PROJECT.finish(succeeded=False)
