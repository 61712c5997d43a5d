# Networks and forecasts net of the market: for the study's panel, and for minute bars if any.

from lagnet.networks.registry import PAPER_METHODS

RESIDUALS = f"{RESULTS}/residuals"
# The bars of crypto2021: thirteen of the G-Research competition's assets, for six weeks.
MINUTES = {
    "symbols": "ADA BCH BNB BTC DOGE EOS ETC ETH IOTA LTC MKR TRX XMR".split(),
    "start": "2021-04-02",
    "end": "2021-05-13",
    "ready": str(DATA / "minute2021/train.csv.gz"),
}


def word_or_path(setting, *words):
    value = SETTINGS["residuals"][setting]
    return value if value in words else os.path.normpath(ORIGIN / Path(value).expanduser())


def details_of(bars):
    """G-Research's file of names and weights, if these bars come with one."""
    details = Path(bars if os.path.isdir(bars) else os.path.dirname(bars), "asset_details.csv")
    return str(details) if os.path.isabs(bars) and details.is_file() else None


def default_bars():
    own, asked = SETTINGS["prices"], SETTINGS["binance"]
    if SOURCE == "files":
        return (
            own
            if own and (os.path.isdir(own) or "train" in Path(own).name) and details_of(own)
            else "none"
        )
    if SOURCE == "binance":
        coins = {*map(str.upper, asked["symbols"] or MINUTES["symbols"])} >= {*MINUTES["symbols"]}
        return (
            "minute2021"
            if coins and asked["start"] <= MINUTES["start"] and MINUTES["end"] <= asked["end"]
            else "none"
        )
    return "simulated"


def raw_files(*choices):
    """The params of the files among some settings."""
    found = [choice for choice in choices if choice and os.path.isabs(choice)]
    return {"files": [*map(portable, found)], "state": fingerprint(*found)}


WEIGHTINGS = "equal", "capitalisation", "competition"
PANEL_WEIGHTS, BAR_WEIGHTS = word_or_path("panel_weights", *WEIGHTINGS), word_or_path(
    "weights", "auto", *WEIGHTINGS
)
BARS = word_or_path("bars", "auto", "none")
BARS = default_bars() if BARS == "auto" else BARS
BAR_DETAILS = details_of(MINUTES["ready"] if BARS == "minute2021" else BARS)
if BAR_WEIGHTS == "auto":
    BAR_WEIGHTS = BAR_DETAILS or ("competition" if BARS == "minute2021" else "equal")

stage(
    "residuals",
    figures=["residuals_networks"] + ["residuals_pair", "residuals_all"] * (BARS != "none"),
    tables=["residuals_edges", "residuals_forecasts"],
)


rule residuals_panel:
    input:
        returns=RETURNS,
        capitalisation=CAPITALISATION,
    output:
        result=f"{RESIDUALS}/panel.zip",
        residuals=f"{RESIDUALS}/returns.parquet",
        t_values=expand(
            f"{RESIDUALS}/networks/{{m}}/{{e}}/t_values.csv",
            m=PAPER_METHODS,
            e=["classical", "robust"],
        ),
        manifest=manifest("panel_weights"),
    log:
        logs("residuals_panel"),
    params:
        **step(
            "residuals_panel",
            "residuals.panel_window",
            "residuals.replicates",
            "seed",
            weights=PANEL_WEIGHTS,
            **raw_files(PANEL_WEIGHTS),
        ),
    resources:
        **sized(16, 4),
    shell:
        RUN


if BARS == "minute2021":

    rule download_minutes:
        localrule: True
        output:
            bars=f"{RESULTS}/inputs/minute2021.zip",
            manifest=manifest("minute2021"),
        log:
            logs("download_minutes"),
        params:
            **fetching(
                "download_minutes",
                **MINUTES,
                state=fingerprint(DATA / "minute2021", DATA / "binance/1m"),
            ),
        shell:
            RUN


if BARS != "none":

    rule residuals_minute:
        input:
            **({"bars": rules.download_minutes.output.bars} if BARS == "minute2021" else {}),
            capitalisation=CAPITALISATION,
        output:
            result=f"{RESIDUALS}/minute.zip",
            dataset=f"{RESIDUALS}/features_and_targets.parquet",
            manifest=manifest("minute_bars"),
        log:
            logs("residuals_minute"),
        params:
            **step(
                "residuals_minute",
                *(
                    f"residuals.{key}"
                    for key in ["assets", "pair", "horizon", "window", "lags", "replicates"]
                ),
                *(["screen.start", "screen.end"] if BARS == SETTINGS["prices"] else []),
                "seed",
                bars=BARS,
                weights=BAR_WEIGHTS,
                **raw_files(BARS, BAR_DETAILS, BAR_WEIGHTS),
            ),
        resources:
            **sized(copies=12, raw=[BARS] if os.path.isabs(BARS) else []),
        shell:
            RUN


rule residuals_findings:
    input:
        **({} if BARS == "none" else {"minute": rules.residuals_minute.output.result}),
        panel=rules.residuals_panel.output.result,
        capitalisation=CAPITALISATION,
    output:
        numbers=numbers("residuals"),
        plots=plots("residuals"),
    log:
        logs("residuals_findings"),
    params:
        **step("residuals", "threshold"),
    resources:
        **sized(2),
    shell:
        RUN
