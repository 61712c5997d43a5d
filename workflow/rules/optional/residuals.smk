# Networks and forecasts net of the market: for the study's panel, and for minute bars if any.

from lagnet.analyses.residuals.settings import ResidualSettings
from lagnet.analyses.residuals.sources import bar_source
from lagnet.analyses.returns.settings import ScreenSettings

MINUTES = bar_source(STUDY[ResidualSettings], GENERAL, STUDY[BinanceSettings])
PANEL_WEIGHTS = [path for path in [STUDY[ResidualSettings].panel_weights] if isinstance(path, Path)]
minute = {} if MINUTES.bars == "none" else {"minute": "results/<study>/residuals/minute.pkl"}

stage(
    "residuals",
    figures=["residuals_networks", *(["residuals_pair", "residuals_all"] if minute else [])],
    tables=["residuals_edges", "residuals_forecasts"],
)


rule residuals_panel:
    input:
        returns="results/<study>/returns/complete.parquet",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        panel="results/<study>/residuals/panel.pkl",
        residuals="results/<study>/residuals/returns.parquet",
        t_values=expand(
            "results/<study>/residuals/networks/{method}/{errors}/t_values.csv",
            method=PAPER_METHODS,
            errors=["classical", "robust"],
        ),
        manifest="results/<study>/inputs/panel_weights.json",
    log:
        "results/<study>/logs/residuals_panel.log",
    benchmark:
        "results/<study>/logs/residuals_panel.tsv"
    params:
        settings=settings(
            "residuals.panel_weights",
            "residuals.panel_window",
            "residuals.replicates",
            "seed",
            files=PANEL_WEIGHTS,
        ),
        raw=checksums(*PANEL_WEIGHTS),
        files=named_files,
    priority: 1
    resources:
        mem_mb=memory(16),
        runtime=minutes(4),
    shell:
        script("residuals_panel")


if MINUTES.bars == "binance":

    rule download_minutes:
        localrule: True
        input:
            restart=RESTART,
        output:
            bars="results/<study>/inputs/minute_bars.pkl",
            manifest="results/<study>/inputs/downloaded_minutes.json",
        log:
            "results/<study>/logs/download_minutes.log",
        params:
            settings=settings("data"),
            raw=download_checksums(GENERAL.data / "minute2021", GENERAL.data / "binance/1m"),
            files=named_files,
        shell:
            script("download_minutes")


if minute:
    downloaded = {"bars": "results/<study>/inputs/minute_bars.pkl"}
    period = STUDY[ScreenSettings].start, STUDY[ScreenSettings].end

    rule residuals_minute:
        input:
            **(downloaded if MINUTES.bars == "binance" else {}),
            capitalisation="results/<study>/returns/capitalisation.pkl",
        output:
            minute="results/<study>/residuals/minute.pkl",
            dataset="results/<study>/residuals/features_and_targets.parquet",
            manifest="results/<study>/inputs/minute_bars.json",
        log:
            "results/<study>/logs/residuals_minute.log",
        benchmark:
            "results/<study>/logs/residuals_minute.tsv"
        params:
            settings=settings(
                "residuals",
                "seed",
                bars=MINUTES.bars,
                weights=MINUTES.weights,
                period=period if MINUTES.bars == GENERAL.prices else [None, None],
                files=MINUTES.files,
            ),
            raw=checksums(*MINUTES.files),
            files=named_files,
        resources:
            mem_mb=memory(12, raw=MINUTES.files),
            runtime=minutes(raw=MINUTES.files),
        shell:
            script("residuals_minute")


rule residuals_findings:
    input:
        **minute,
        panel="results/<study>/residuals/panel.pkl",
        capitalisation="results/<study>/returns/capitalisation.pkl",
    output:
        result="results/<study>/residuals/result.pkl",
        numbers="results/<study>/numbers/residuals.json",
    log:
        "results/<study>/logs/residuals_findings.log",
    benchmark:
        "results/<study>/logs/residuals_findings.tsv"
    params:
        settings=settings("threshold"),
        files=named_files,
    resources:
        mem_mb=memory(2),
        runtime=minutes(),
    shell:
        script("residuals")
