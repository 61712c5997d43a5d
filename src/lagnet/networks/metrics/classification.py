"""One network as a classifier of another's edges."""

import numpy as np

from lagnet.networks.metrics.degrees import ratio


def classification(found: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    """How well one network's edges predict another's."""
    hits, claimed, real = (found & truth).sum(), found.sum(), truth.sum()
    return {
        "precision": ratio(hits, claimed),
        "recall": ratio(hits, real),
        "f1": ratio(2 * hits, claimed + real),
        "accuracy": (found == truth).mean(),
        "true_positives": hits,
        "false_positives": claimed - hits,
        "false_negatives": real - hits,
        "true_negatives": found.size - claimed - real + hits,
    }
