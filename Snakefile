# From prices to lead-lag networks, figures, tables and a paper. See docs/use.md.


include: "workflow/rules/common.smk"


if SOURCE == "published":

    include: "workflow/rules/published.smk"

else:

    include: "workflow/rules/returns.smk"
    include: "workflow/rules/networks.smk"


include: "workflow/rules/statistics.smk"


for name in optional_stages():
    if SOURCE == "published":
        stage(name, left_out=NO_PRICES)
    elif name in GENERAL.leave_out:
        stage(name, left_out="The study's settings leave it out.")
    else:

        include: f"workflow/rules/optional/{name}.smk"


include: "workflow/rules/claims.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/explore.smk"
include: "workflow/rules/reference.smk"


rule all:
    default_target: True
    input:
        f"paper/{STUDY.name}.pdf",
        rules.figures.input,
        rules.numbers.input,
        EXPLORER,


WIRING.inspect()


onstart:
    WIRING.start()


onsuccess:
    WIRING.finish(succeeded=True)


onerror:
    WIRING.finish(succeeded=False)
