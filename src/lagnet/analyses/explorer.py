"""What a study's explorer shows, from the results of its stages."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from lagnet.analyses.audit.analysis import Audit
from lagnet.analyses.audit.null import classical_estimates
from lagnet.analyses.audit.settings import AuditSettings
from lagnet.analyses.leaders.analysis import Leaders
from lagnet.analyses.returns.quality import Quality
from lagnet.inference.bootstrap import wild_bootstrap
from lagnet.leaders.delay import MarketDelay
from lagnet.networks.registry import TITLES
from lagnet.networks.result import Network
from lagnet.regression.sample import Sample
from lagnet.report.explorer.page import Noise, Page, Plate
from lagnet.report.explorer.views import View

DATA = {"simulated": "Simulated prices", "binance": "Binance spot prices"}
CREDITS = {"binance": "Prices are from Binance Vision, under CC BY-NC-SA 4.0."}


def study_page(
    study: str,
    source: str,
    quality: Quality,
    shown: list[View],
    leaders: Leaders | None,
    noise: list[Noise],
    plates: list[Plate],
) -> Page:
    data = DATA.get(source, f"Supplied {'prices' if quality.from_prices else 'returns'}")
    step = quality.step if quality.step[0].isdigit() else f"one {quality.step}"
    listed = len(quality.coverage) + len(quality.exclusions)
    about = (
        f"{data} from {quality.start} to {quality.end}, in steps of {step}. "
        f"Screening kept {len(quality.coverage):,} of {listed:,} series."
    )
    if not shown[0].role:
        about += " The study's audit was left out, so there is no comparison with noise."
    return Page(
        f"Who leads whom: {study}",
        about,
        shown,
        facts(quality, leaders),
        noise,
        plates,
        simulated=source == "simulated",
        credit=CREDITS.get(source, ""),
    )


def views(
    networks: list[Network], audit: Audit | None, settings: AuditSettings, threshold: float
) -> list[View]:
    """The audited network, the other robust ones, and the classical ones at the paper's threshold.

    Without an audit, its method comes first, at the false discovery rate `audit.level`.
    """
    level = settings.level
    robust = [
        View(replace(net, selected=net.estimate.discoveries(level), control="fdr", level=level))
        for net in sorted(networks, key=lambda net: net.method != settings.method)
        if net.errors == "robust" and not (audit and net.method == audit.network.method)
    ]
    classical = [
        View(net.at_threshold(threshold), "the paper's classical test", movable=False)
        for net in networks
        if net.errors == "classical"
    ]
    if audit is None:
        return [*robust, *classical]
    bounce = audit.bounce.explained if audit.bounce else None
    return [View(audit.network, "audited", bounce=bounce), *robust, *classical]


def against_noise(networks: list[Network], audit: Audit, sample: Sample, seed: int) -> list[Noise]:
    """Each classical network beside that of the audit's first null market."""
    example = classical_estimates(next(wild_bootstrap(sample, seed, range(1))))
    return [
        Noise(
            TITLES[net.method],
            net.at_threshold(audit.threshold).selected,
            abs(example[net.method].t_values) > audit.threshold,
            audit.null.numbers[f"{net.method}_cross_edges"].to_numpy(),
            float(audit.bands.p[f"{net.method}_cross_edges"]),
        )
        for net in networks
        if net.errors == "classical"
    ]


def facts(quality: Quality, leaders: Leaders | None) -> dict[Any, list[tuple[str, str]]]:
    """By series: why it was left out, its coverage, and its delay behind the market."""
    found = defaultdict(list)
    excluded = quality.exclusions.set_index("coin")
    for coin, reason in excluded.reason.items():
        found[coin].append(("Left out", reason))
    for coin, share in [*quality.coverage.items(), *excluded.coverage.dropna().items()]:
        found[coin].append(("Coverage", f"{share:.1%} of bars"))
    for coin in quality.incomplete:
        found[coin].append(("Gaps", "it is not in the analyses that need complete rows"))
    for ticker, time, series in quality.handovers.itertuples(index=False):
        for coin in ticker, series:
            found[coin].append(("Ticker", f"{ticker} passed to a new coin, {series}, at {time}"))
    if leaders and isinstance(delay := leaders.delay, MarketDelay):
        timing = dict.fromkeys(delay.late, "late") | dict.fromkeys(delay.early, "early")
        for row in delay.table.dropna(subset="delay").itertuples():
            text = (
                f"{row.delay:.3f}, {timing.get(row.Index, 'not clearly late or early')} "
                f"(standard error {row.std_error:.2g}, q-value {row.q_value:.2g})"
            )
            found[row.Index].append(("Market delay", text))
    return dict(found)
