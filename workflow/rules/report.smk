# Each stage's target, figures and tables; then the provenance, the manuscript and the paper.

FIGURES = f"figures/{STUDY.name}"
TABLES = f"{RESULTS}/tables"


def files(folder, names, *suffixes):
    return [f"{folder}/{name}.{suffix}" for name in names for suffix in suffixes]


def shown(folder, names, suffix, category):
    """Outputs that `snakemake --report` shows, each with the caption of its name."""
    captions = {f"{folder}/{name}.{suffix}": f"../report/{category}/{name}.rst" for name in names}
    return [report(path, caption, category.title()) for path, caption in captions.items()]


for name, declared in STAGES.items():
    figures, tables = declared["figures"], declared["tables"]
    declared["shown"] = files(FIGURES, figures, "pdf", "png") + files(TABLES, tables, "csv", "tex")

    rule:
        name:
            name
        input:
            numbers(name),
            declared["files"],
            declared["shown"],

    if declared["left_out"]:

        rule:
            name:
                f"{name}_left_out"
            localrule: True
            output:
                numbers=numbers(name),
            log:
                logs(f"{name}_left_out"),
            params:
                **step("leave_out", reason=declared["left_out"]),
            shell:
                RUN

    if figures:
        drawer = f"lagnet.report.figures.{name}"

        rule:
            name:
                f"{name}_figures"
            input:
                plots=plots(name),
            output:
                pdf=files(FIGURES, figures, "pdf"),
                png=shown(FIGURES, figures, "png", name),
            log:
                logs(f"{name}_figures"),
            group:
                "figures"
            params:
                **step(
                    "figures",
                    uses=[module_file(drawer)],
                    drawer=drawer,
                    names=figures,
                    simulated=declared["simulated"],
                ),
            resources:
                **sized(),
            shell:
                RUN

    if tables:

        rule:
            name:
                f"{name}_tables"
            localrule: True
            input:
                numbers=numbers(name),
            output:
                csv=shown(TABLES, tables, "csv", name),
                tex=files(TABLES, tables, "tex"),
            log:
                logs(f"{name}_tables"),
            params:
                **step("tables", names=tables),
            shell:
                RUN


rule provenance:
    localrule: True
    input:
        manifests=MANIFESTS,
    output:
        provenance=f"{RESULTS}/provenance.json",
    log:
        logs("provenance"),
    params:
        **step("provenance", name=STUDY.name, config=SETTINGS),
    shell:
        RUN


rule numbers:
    input:
        rules.provenance.output,
        [declared["files"] for declared in STAGES.values()],
        stages=[numbers(name) for name in STAGES],


rule figures:
    input:
        [declared["shown"] for declared in STAGES.values()],


PROSE = sorted(
    [*HOME.glob("paper/*.tex"), *HOME.glob("paper/*.bib"), *HOME.glob("paper/sections/*.tex")]
)
FACTS = {name: SOURCE == name for name in ("simulated", "published", "binance")} | {
    "name": STUDY.name,
    "threshold": SETTINGS["threshold"],
}


rule submission:
    localrule: True
    input:
        numbers=rules.numbers.input.stages,
        figures=[path for path in rules.figures.input if path.endswith(".pdf")],
        tables=[path for path in rules.figures.input if path.endswith(".tex")],
    output:
        archive=f"paper/{STUDY.name}.zip",
    log:
        logs("submission"),
    params:
        **step(
            "manuscript",
            uses=PROSE,
            prose=[p.relative_to(HOME / "paper").as_posix() for p in PROSE],
            study=FACTS,
        ),
    shell:
        RUN


rule paper:
    input:
        archive=rules.submission.output.archive,
    output:
        pdf=f"paper/{STUDY.name}.pdf",
    log:
        logs("paper"),
    params:
        **step("paper", "engine", uses=HOME.glob("paper/typst/*")),
    resources:
        **sized(),
    shell:
        RUN


main_outputs |= {
    "Returns": RETURNS,
    "Networks": f"{RESULTS}/networks",
    "Audited edges": f"{RESULTS}/audit/edges.csv",
    "Numbers": f"{RESULTS}/numbers",
    "Tables": TABLES,
    "Figures": FIGURES,
    "LaTeX source": rules.submission.output.archive,
    "Paper": rules.paper.output.pdf,
}
