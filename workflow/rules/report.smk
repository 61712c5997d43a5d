# Each stage's target, figures and tables; then the provenance, the manuscript and the paper.

from lagnet.pipeline.code_hash import module_file
from lagnet.pipeline.paths import PACKAGE
from lagnet.pipeline.quoted import FACTS
from lagnet.pipeline.wiring import main_outputs


def figure_files(names, *suffixes):
    return expand("figures/<study>/{name}.{suffix}", name=names, suffix=suffixes)


def table_files(names, *suffixes):
    return expand("results/<study>/tables/{name}.{suffix}", name=names, suffix=suffixes)


def reported(paths, category):
    """Mark outputs for `snakemake --report`, each with the caption that its job writes."""
    captions = Path("results", STUDY.name, "captions").absolute()
    return [report(p, str(captions / f"{Path(p).stem}.rst"), category.title()) for p in paths]


EXHIBITS = {
    name: figure_files(declared.figures, "pdf", "png") + table_files(declared.tables, "csv", "tex")
    for name, declared in WIRING.stages.items()
}

for name, declared in WIRING.stages.items():

    rule:
        name:
            name
        input:
            f"results/<study>/numbers/{name}.json",
            declared.files,
            EXHIBITS[name],

    if declared.left_out:

        rule:
            name:
                f"{name}_left_out"
            localrule: True
            input:
                restart=RESTART,
            output:
                numbers=f"results/<study>/numbers/{name}.json",
            log:
                f"results/<study>/logs/{name}_left_out.log",
            params:
                settings=settings(reason=declared.left_out),
                files=named_files,
            shell:
                script("leave_out")

    if EXHIBITS[name]:
        drawer = f"lagnet.analyses.{name}.figures"

        rule:
            name:
                f"{name}_exhibits"
            input:
                **({"result": f"results/<study>/{name}/result.pkl"} if declared.figures else {}),
                numbers=f"results/<study>/numbers/{name}.json",
            output:
                pdf=figure_files(declared.figures, "pdf"),
                png=reported(figure_files(declared.figures, "png"), name),
                csv=reported(table_files(declared.tables, "csv"), name),
                tex=table_files(declared.tables, "tex"),
                captions=f"results/<study>/captions/{name}.json",
                report_captions=expand(
                    "results/<study>/captions/{name}.rst", name=declared.figures + declared.tables
                ),
            log:
                f"results/<study>/logs/{name}_exhibits.log",
            benchmark:
                f"results/<study>/logs/{name}_exhibits.tsv"
            group:
                "exhibits"
            params:
                settings=settings("series", drawer=drawer, simulated=declared.simulated),
                files=named_files,
            resources:
                mem_mb=memory(),
                runtime=minutes(),
            shell:
                script("exhibits", uses=[module_file(drawer)])


MANIFESTS = [
    file
    for rule in workflow.rules
    for key, file in rule.output.items()
    if key == "manifest" and WIRING.build.has_place_for(file)
]


rule provenance:
    localrule: True
    input:
        manifests=MANIFESTS,
    output:
        provenance="results/<study>/provenance.json",
    log:
        "results/<study>/logs/provenance.log",
    params:
        settings=settings(config=STUDY.as_file(), files=[*WIRING.own_files]),
        files=named_files,
    shell:
        script("provenance")


rule numbers:
    input:
        "results/<study>/provenance.json",
        [declared.files for declared in WIRING.stages.values()],
        stages=expand("results/<study>/numbers/{name}.json", name=WIRING.stages),


rule figures:
    input:
        [*EXHIBITS.values()],


PROSE = [HOME / "paper" / f"{GENERAL.document}.tex", *HOME.glob("paper/*.bib")]
PROSE += HOME.glob("paper/sections/*.tex")
CAPTIONS = [f"results/<study>/captions/{name}.json" for name in EXHIBITS if EXHIBITS[name]]


rule submission:
    localrule: True
    input:
        quoted=[*rules.numbers.input.stages, *CAPTIONS],
        figures=[path for path in rules.figures.input if path.endswith(".pdf")],
    output:
        archive="paper/<study>.zip",
    log:
        "results/<study>/logs/submission.log",
    params:
        settings=settings(*FACTS),
        files=named_files,
    shell:
        script("manuscript", uses=PROSE)


rule paper:
    input:
        archive="paper/<study>.zip",
    output:
        pdf="paper/<study>.pdf",
    log:
        "results/<study>/logs/paper.log",
    benchmark:
        "results/<study>/logs/paper.tsv"
    params:
        settings=settings("engine"),
        files=named_files,
    resources:
        mem_mb=memory(),
        runtime=minutes(),
    shell:
        script("paper", uses=PACKAGE.glob("report/typst/*"))


main_outputs |= {
    "Returns": f"results/{STUDY.name}/returns.parquet",
    "Networks": f"results/{STUDY.name}/networks",
    "Audited edges": f"results/{STUDY.name}/audit/edges.csv",
    "Numbers": f"results/{STUDY.name}/numbers",
    "Tables": f"results/{STUDY.name}/tables",
    "Figures": f"figures/{STUDY.name}",
    "LaTeX source": f"paper/{STUDY.name}.zip",
    "Paper": f"paper/{STUDY.name}.pdf",
}
