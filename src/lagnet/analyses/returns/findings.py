"""The numbers and tables of the data's quality."""

import numpy as np
import pandas as pd

from lagnet.analyses.returns.analysis import Capitalisations
from lagnet.analyses.returns.quality import Quality
from lagnet.errors import listing
from lagnet.market.screen import COVERAGE
from lagnet.report.findings import Findings, Table

INCOMPLETE = "kept, but not in the complete panel"
STAMPED_OFF = "kept, but probably stamped one bar off"
NO_CAPITALISATION = "kept, but has no capitalisation"


def findings(quality: Quality, capitalisations: Capitalisations) -> Findings:
    chosen, date, excluded = capitalisations.chosen, capitalisations.date, quality.exclusions
    lacking = chosen.index[chosen.isna() & bool(date)]
    numbers = {
        "coins": len(quality.coverage),
        "listed": len(quality.coverage) + len(excluded),
        "excluded": len(excluded),
        "any_excluded": len(excluded) > 0,
        "gappy": (excluded.reason == COVERAGE).sum(),
        "start": quality.start,
        "end": quality.end,
        "step": quality.step,
        "weekdays": quality.weekdays,
        "complete_coins": len(quality.coverage) - len(quality.incomplete),
        "incomplete": len(quality.incomplete),
        "any_incomplete": bool(quality.incomplete),
        "incomplete_names": listing(quality.incomplete),
        "complete_start": quality.complete_start,
        "complete_end": quality.complete_end,
        "any_handover": len(quality.handovers) > 0,
        "handover_names": listing(
            f"{ticker} ({series} from {time})" for ticker, time, series in quality.handovers.values
        ),
        "days_given_up": quality.days_given_up,
        "any_days_given_up": quality.days_given_up > 0,
        "any_stamped_off": bool(quality.stamped_off),
        "stamped_off_names": listing(quality.stamped_off),
        "complete_rows": quality.complete_rows,
        "possible_rows": quality.possible_rows,
        "complete_share": quality.complete_rows / quality.possible_rows,
        "most_lost": 2 * quality.complete_rows < quality.possible_rows,
        "faulty_values": quality.faulty_values,
        "doubtful_moves": len(quality.doubtful),
        "any_doubtful": len(quality.doubtful) > 0,
        "keeps_copies": quality.keeps_copies,
        "chose_coverage": quality.settings.min_coverage is None,
        "least_share": quality.settings.min_coverage,
        "drops_faults": quality.settings.drop_faults,
        "from_prices": quality.from_prices,
        "sized": bool(date),
        "size_date": date,
        "unsized": len(lacking),
        "any_unsized": len(lacking) > 0,
    }
    remarks = {STAMPED_OFF: [*quality.stamped_off], INCOMPLETE: quality.incomplete}
    for reason, coins in (remarks | {NO_CAPITALISATION: [*lacking]}).items():
        rows = {"coin": coins, "reason": reason, "coverage": quality.coverage[coins]}
        excluded = pd.concat([excluded, pd.DataFrame(rows)])
    tables = {
        "returns_reasons": _reasons(excluded),
        "returns_exclusions": _exclusions(excluded),
        "returns_faults": _faults(quality.faults),
        "returns_doubtful": _doubtful(quality.doubtful),
    }
    return Findings(numbers, tables)


def _reasons(excluded: pd.DataFrame) -> Table:
    kinds = excluded.reason.str.replace(r"^(duplicate|copy) of .*", r"\1", regex=True)
    groups = excluded.coin.groupby(kinds.to_numpy(), sort=False)
    rows = [(reason, len(coins), listing(sorted(map(str, coins)), 80)) for reason, coins in groups]
    return Table(
        pd.DataFrame(rows, columns=["Reason", "Number", "Coins"]),
        "Coins that were left out, or kept with a reservation, by reason.",
        widths={"Coins": 0.58},
    )


def _exclusions(excluded: pd.DataFrame) -> Table:
    columns = {"Coin": excluded.coin, "Reason": excluded.reason}
    return Table(
        pd.DataFrame(columns | {"Coverage (%)": 100 * excluded.coverage}),
        "Each coin that was left out, or kept with a reservation. Coverage is the share of bars "
        "with a return, among those at which any coin has one.",
        {"Coverage (%)": 1},
        most_rows=8,
    )


def _faults(faults: pd.DataFrame) -> Table:
    headings = {"coin": "Coin", "fault": "Fault", "bars": "Bars", "first": "First near"}
    return Table(
        faults.rename(columns=headings | {"kept": "Coin kept"}),
        "Gaps within the coins' histories, by cause. Kept coins come first.",
        most_rows=10,
    )


def _doubtful(moves: pd.DataFrame) -> Table:
    change = 100 * np.expm1(moves.log_return.to_numpy(float))
    return Table(
        pd.DataFrame({"Coin": moves.coin, "Time": moves.time, "Change in price (%)": change}),
        "Large moves that were kept although a split or a wrong price could look the same, "
        "largest first.",
        {"Change in price (%)": 0},
        most_rows=6,
    )
