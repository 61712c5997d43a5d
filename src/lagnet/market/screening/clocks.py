"""Series that are stamped a bar off from the rest, whose "lead" is the clock's.

One provider stamps a bar at its open and another at its close. A series from the first then moves
with the others' next bar, and not with their present one as every real leader also does.
"""

import numpy as np
import pandas as pd

from lagnet.panel.grid import steps

PEERS = 40  # the most series that each is compared with
MOST_CELLS = 2_000_000  # of the returns that are examined
RELATED, SAME = 0.2, 0.7  # correlations
CHANCE = 4  # standard errors that a correlation must exceed


def stamped_off(returns: pd.DataFrame) -> dict[str, int]:
    """1 for each series that moves with most others' next bar, and -1 for their last bar."""
    rows = np.flatnonzero(np.diff(steps(returns.index)) == 1)
    if len(rows) < 20:
        return {}
    rows = rows[:: 1 + len(rows) * min(returns.shape[1], 1000) // MOST_CELLS]
    values = returns.to_numpy()
    now, later = _scaled(values[rows]), _scaled(values[rows + 1])
    counts = np.count_nonzero(now, axis=0)
    peers = np.flatnonzero(counts >= np.median(counts) / 2)
    peers = peers[:: -(-len(peers) // PEERS)]
    others = np.arange(values.shape[1])[:, None] != peers
    (present, clear), (ahead, clear_ahead), (behind, clear_behind) = (
        _correlations(own, theirs[:, peers], others)
        for own, theirs in ((now, now), (now, later), (later, now))
    )
    # A lead among series that never move together is no sign of a wrong clock.
    has_company = (clear & (present > RELATED)).any(axis=0)
    related = (clear | clear_ahead | clear_behind).sum(axis=1).clip(min=has_company.sum() / 2)
    found: dict[str, int] = {}
    for sign, shifted, beyond_chance in (1, ahead, clear_ahead), (-1, behind, clear_behind):
        telling = beyond_chance & (shifted > np.where(has_company, RELATED, SAME))
        votes = (telling & (shifted > 3 * np.abs(present))).sum(axis=1)
        found |= dict.fromkeys(returns.columns[2 * votes > related], sign)
    return found


def _scaled(returns: np.ndarray) -> np.ndarray:
    """Centred, zero where missing, and clipped so that no single bar decides a correlation."""
    known = np.isfinite(returns)
    counts = np.maximum(known.sum(axis=0), 1)
    values = np.where(known, returns, 0).astype(np.float32)
    most = 3 * np.abs(values).sum(axis=0) / counts.astype(np.float32)
    values = np.clip(values, -most, most)
    return (values - values.sum(axis=0) / counts.astype(np.float32)) * known


def _correlations(
    own: np.ndarray, theirs: np.ndarray, others: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Over each pair's common rows, and whether each is positive beyond chance."""
    mine, peer = ((values != 0).astype(np.float32) for values in (own, theirs))
    scale = np.sqrt(((own * own).T @ peer) * (mine.T @ (theirs * theirs)))
    found = others * (own.T @ theirs) / np.where(scale > 0, scale, np.inf)
    return found, found * np.sqrt(mine.T @ peer) > CHANCE
