# One HTML file in which a reader explores the study's networks.

import sys
from importlib.metadata import version

from lagnet.pipeline.paths import PACKAGE

RUNNING = [name for name, declared in WIRING.stages.items() if not declared.left_out]
DRAWING = [name for name in ("leaders", "connectedness") if name in RUNNING]
SECTIONS = {"leaders_delay": "Delay behind the market", "leaders_horizons": "Horizons"}
SECTIONS |= dict.fromkeys(WIRING.stages["connectedness"].figures, "Connectedness")
PLATES = {figure: title for figure, title in SECTIONS.items() if figure.split("_")[0] in DRAWING}
EXPLORER = [] if SOURCE == "published" else ["results/<study>/explorer.html"]


def result_if_running(name):
    return [f"results/<study>/{name}/result.pkl"] if name in RUNNING else []


def refuse_explorer(wildcards):
    sys.exit(f"Error: This study has no explorer. {NO_PRICES}")


if EXPLORER:

    rule explore:
        input:
            estimates=ESTIMATES,
            quality="results/<study>/returns/result.pkl",
            returns="results/<study>/returns/complete.parquet",
            audit=result_if_running("audit"),
            leaders=result_if_running("leaders"),
            figures=figure_files(PLATES, "png"),
            captions=expand("results/<study>/captions/{name}.json", name=DRAWING),
        output:
            page=EXPLORER[0],
        log:
            "results/<study>/logs/explore.log",
        benchmark:
            "results/<study>/logs/explore.tsv"
        params:
            settings=settings(
                "threshold",
                "seed",
                "audit.method",
                "audit.level",
                "networks.lags",
                "networks.controls",
                source=SOURCE,
                sections=[*PLATES.values()],
                plotly=version("plotly"),
            ),
            raw=checksums(STUDY[NetworkSettings].controls),
            files=named_files,
        priority: -1  # it then runs beside the paper
        resources:
            mem_mb=memory(5),
            runtime=minutes(),
        shell:
            script("explore", uses=PACKAGE.glob("report/explorer/*.*"))

    main_outputs["Explorer"] = f"results/{STUDY.name}/explorer.html"

else:

    rule explore:
        input:
            refuse_explorer,
