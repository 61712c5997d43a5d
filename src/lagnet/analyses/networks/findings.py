"""The networks' counts of edges."""

from lagnet.analyses.networks.analysis import Adjacencies
from lagnet.report.findings import Findings


def findings(found: Adjacencies) -> Findings:
    numbers = {}
    for method, by_errors in found.networks.items():
        for errors, edges in by_errors.items():
            numbers[f"{method}_{errors}_edges"] = edges.sum()
            numbers[f"{method}_{errors}_loops"] = edges.trace()
    if found.observations:
        numbers |= {"observations": found.observations, "lags": found.lags}
        numbers["one_lag"] = found.lags == 1
    return Findings(numbers)
