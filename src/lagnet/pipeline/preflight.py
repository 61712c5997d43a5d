"""Every input file of the user's is read before the first job, so that a bad one costs nothing."""

from pathlib import Path

from lagnet.analyses.leaders.settings import LeaderSettings
from lagnet.analyses.networks.analysis import read_controls
from lagnet.analyses.networks.settings import NetworkSettings
from lagnet.analyses.reading.settings import CapitalisationReadSettings, ReadSettings
from lagnet.analyses.residuals.settings import ResidualSettings
from lagnet.analyses.returns.analysis import read_market
from lagnet.analyses.returns.settings import ScreenSettings
from lagnet.analyses.settings import General
from lagnet.analyses.trawl.analysis import read_counts
from lagnet.analyses.trawl.settings import TrawlSettings
from lagnet.io.tables import read_fields
from lagnet.market.capitalisation import by_date
from lagnet.market.read import read_bars, read_panel, read_weights
from lagnet.market.screening.kinds import check_prices, check_returns
from lagnet.pipeline.study import Study


def check_inputs(study: Study) -> None:
    general, residuals, trawl = study[General], study[ResidualSettings], study[TrawlSettings]
    if general.prices or general.returns:
        market = read_market(general.prices, general.returns, study[ReadSettings])
        if study[ScreenSettings].check_kind:
            (check_prices if market.is_prices else check_returns)(market.table)
    if path := general.capitalisation:
        reading = read_fields(path, ["capitalisation"], study[CapitalisationReadSettings])
        by_date(reading.tables["capitalisation"], path)
    read_controls(study[NetworkSettings])
    if "residuals" not in general.leave_out:
        for weights in residuals.weights, residuals.panel_weights:
            if isinstance(weights, Path):
                read_weights(weights)
        if isinstance(residuals.bars, Path):
            read_bars(residuals.bars)
    if "leaders" not in general.leave_out and (volumes := study[LeaderSettings].volumes):
        read_panel(volumes)
    if "trawl" not in general.leave_out and (trawl.counts or trawl.messages):
        read_counts(trawl)
