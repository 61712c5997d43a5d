"""The paper's three networks and their bootstrap null, beside the floor and statsmodels."""

import subprocess
import sys
import tempfile
import time
from functools import partial

import statsmodels.api as sm
from harness import Row, floor, megabytes, panel, seconds

import lagnet
from lagnet.analyses.audit.null import classical_estimates
from lagnet.inference.bootstrap import wild_bootstrap
from lagnet.regression.sample import make_sample

FLOOR = "X'X and X'Y"


def null_networks(returns, replicates):
    for draw in wild_bootstrap(make_sample(returns), 0, range(replicates)):
        classical_estimates(draw)


def two_cores():
    """The audit's null markets as Snakemake jobs, by the clock."""
    batches = [f"results/demo/audit/null_{k}_{k + 100}.pkl" for k in (0, 100)]
    with tempfile.TemporaryDirectory() as folder:

        def build(*arguments):
            start, more = (
                time.perf_counter(),
                ["--config", "audit={replicates: 200}", "--quiet", "all"],
            )
            command = [sys.executable, "-m", "lagnet", "run", *arguments, *more]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            return time.perf_counter() - start

        build("returns")
        one, two = (build(*batches, "--force", "--cores", cores) for cores in "12")
    return Row("200 null markets as jobs on two cores, by the clock", two, "one core", one, "1.7")


def statsmodels_seconds(returns, method, errors):
    """A few of its regressions, scaled up to all of them."""
    x, y = sm.add_constant(returns.to_numpy()[:-1]), returns.to_numpy()[1:]
    columns = {"var": slice(None), "correlation": [0, 1], "transfer_entropy": [0, 1, 2]}[method]
    design, cov = x[:, columns], "HC2" if errors == "robust" else "nonrobust"
    one = seconds(lambda: sm.OLS(y[:, 1], design).fit(cov_type=cov).tvalues, 5)
    return one * y.shape[1] ** (1 if method == "var" else 2)


def rows():
    returns = panel()
    base = floor(returns)
    for errors in "classical", "robust":
        for method in "var", "correlation", "transfer_entropy":
            work = partial(lagnet.network, returns, method, errors)
            task, ours = f"`{method}`, {errors}, 261 x 8,760", seconds(work, 5)
            target = "2, under 200 MB" if errors == "classical" else ""
            yield Row(task, ours, FLOOR, base, target, floor=True, megabytes=megabytes(work))
            target = "300" if (method, errors) == ("var", "robust") else ""
            yield Row(
                task, ours, "statsmodels", statsmodels_seconds(returns, method, errors), target
            )
    for count in 10, 1000:
        work = partial(null_networks, returns, count)
        task = f"{count:,} null replicates of the three classical networks"
        memory = megabytes(partial(null_networks, returns, min(count, 100)))
        target = "2" if count == 1000 else ""
        yield Row(task, seconds(work, 1), f"{count:,} floors", count * base, target, True, memory)
    yield two_cores()
