# From prices to lead-lag networks, figures, tables and a paper. See docs/use.md.


include: "workflow/rules/common.smk"


if SOURCE == "published":

    include: "workflow/rules/published.smk"

else:

    include: "workflow/rules/returns.smk"
    include: "workflow/rules/networks.smk"


include: "workflow/rules/statistics.smk"


for name in OPTIONAL:
    if SOURCE == "published":
        stage(name, left_out=NO_PRICES)
    elif name in SETTINGS["leave_out"]:
        stage(name, left_out="The study's settings leave it out.")
    else:

        include: f"workflow/rules/{name}.smk"


include: "workflow/rules/claims.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/reference.smk"


rule all:
    default_target: True
    input:
        rules.paper.output,
        rules.figures.input,
        rules.numbers.input,


onstart:
    with refusing():
        claim(Path.cwd())


onsuccess:
    made = {str(path) for job in workflow.dag.jobs for path in job.output}
    if any(job.rule.name == "all" for job in workflow.dag.jobs):
        drop_leftovers(Path(RESULTS), made)
    announce(lambda path: any(output.startswith(path) for output in made))
