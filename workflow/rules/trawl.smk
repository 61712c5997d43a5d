# Counts as trawl processes: the study's extreme returns, or the counts in a file.

TRAWL_FILES = [SETTINGS["trawl"][key] for key in ("counts", "messages") if SETTINGS["trawl"][key]]
TRAWL_FIT = [
    f"trawl.{key}" for key in ("trawl", "marginal", "dependence", "method", "lags", "draws")
]

stage(
    "trawl",
    figures=["trawl_series", "trawl_correlations", "trawl_margins", "trawl_joint"],
    tables=["trawl_summary", "trawl_choice", "trawl_parameters", "trawl_forecasts"],
    simulated=SOURCE == "simulated" and not TRAWL_FILES,
)

if TRAWL_FILES:

    rule trawl_counts:
        output:
            counts=f"{RESULTS}/trawl/counts.zip",
            manifest=manifest("trawl"),
        log:
            logs("trawl_counts"),
        params:
            **step(
                "trawl_counts",
                *(
                    f"trawl.{key}"
                    for key in ("counts", "series", "messages", "start", "end", "seconds")
                ),
                state=fingerprint(*TRAWL_FILES),
            ),
        resources:
            **sized(raw=TRAWL_FILES),
        shell:
            RUN


rule trawl_fit:
    input:
        **({"counts": rules.trawl_counts.output.counts} if TRAWL_FILES else {"returns": RETURNS}),
    output:
        numbers=numbers("trawl"),
        plots=plots("trawl"),
    log:
        logs("trawl_fit"),
    params:
        **step("trawl_fit", *TRAWL_FIT, "trawl.quantile", "seed"),
    resources:
        **sized(),
    shell:
        RUN
