"""The public names: their examples run, and every result shows itself in the same four ways."""

import doctest
import inspect
import runpy
import subprocess
import sys
from functools import cache

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.figure import Figure

import lagnet
from lagnet.display import Result, Summary
from lagnet.market import features, minute
from lagnet.market.simulate import simulate_market
from lagnet.pipeline.paths import HOME
from lagnet.trawl.fit import rank_trawls
from lagnet.var import system_tests

API_PAGE = runpy.run_path(str(HOME / "docs/api_page.py"))
PUBLIC = [getattr(lagnet, name) for name in lagnet.__all__ if name != "__version__"]
FUNCTIONS = [*filter(inspect.isfunction, PUBLIC)]
RESULTS = {kind for kind in PUBLIC if inspect.isclass(kind) and not issubclass(kind, Exception)}
RESULTS = sorted(RESULTS, key=lambda kind: kind.__name__)
ALSO_IN_THE_MANUAL = [features.features_and_targets, minute.simulate_bars, rank_trawls]
ALSO_IN_THE_MANUAL += [system_tests.causality, system_tests.portmanteau, system_tests.normality]
ALSO_IN_THE_MANUAL += [system_tests.breusch_godfrey, system_tests.changing_volatility]
AWKWARD = "<b>$x^$&"  # markup in HTML, and broken mathematics in a figure


def each(things):
    return pytest.mark.parametrize("thing", things, ids=lambda thing: thing.__name__)


@cache
def results():
    prices = simulate_market(coins=6, hours=2000).prices.rename(columns={"SIM1": AWKWARD})
    returns = lagnet.log_returns(prices)
    few, earlier, later = returns.iloc[:, :2], returns[:1400], returns[1400:]
    fit, network = lagnet.fit_var(few), lagnet.network(earlier)
    made = [
        *(fit, fit.irf(3), lagnet.fit_svar(fit), lagnet.select_order(few, 3)),
        lagnet.search_var(returns, evaluations=100),
        lagnet.fit_trawl(
            np.floor(few.abs() / few.std()), dependence="independent", marginal="poisson"
        ),
        lagnet.residualise(returns, None, 200),
        *(lagnet.screen(prices), network, network.replicate(later)),
        *(lagnet.market_delay(returns), lagnet.horizons(prices, ["1h", "2h"])),
        *(lagnet.fit_forecast(earlier), lagnet.connectedness(returns)),
    ]
    return {type(result): result for result in made}


@each(FUNCTIONS)
def test_a_function_documents_its_parameters_and_has_an_example(thing):
    sections = API_PAGE["sections"](thing)
    assert {"Parameters", "Returns", "Examples"} <= set(sections)
    heads = [line for line in sections["Parameters"].splitlines() if not line.startswith(" ")]
    named = {name.strip(" *\\") for head in heads for name in head.partition(":")[0].split(",")}
    assert set(inspect.signature(thing).parameters) <= named
    (guide,) = (page for page, names in API_PAGE["GUIDES"].items() if thing.__name__ in names)
    assert f"lagnet.{thing.__name__}(" in (HOME / "docs" / guide).read_text(encoding="utf-8")


@each([*FUNCTIONS, *RESULTS, *ALSO_IN_THE_MANUAL])
def test_examples_run_as_printed(thing, tmp_path, monkeypatch):
    """Each makes its own imports, so that a reader can paste it."""
    monkeypatch.chdir(tmp_path)
    runner, complaints = doctest.DocTestRunner(verbose=False), []
    for examples in doctest.DocTestFinder().find(thing, globs={}):
        runner.run(examples, out=complaints.append)
    assert not complaints, "".join(complaints)


@each(RESULTS)
def test_a_result_shows_itself_and_leaves_matplotlib_alone(thing):
    assert issubclass(thing, Result)
    result = results()[thing]
    assert repr(result).startswith(thing.__name__)
    assert "\n" not in repr(result)
    assert len(repr(result)) < 160
    assert isinstance(result.summary(), Summary)
    assert result.summary().title
    assert result._repr_html_().startswith("<")
    assert AWKWARD not in result._repr_html_()
    with mpl.rc_context({"font.size": 17, "axes.grid": True}):
        before = mpl.rcParams.copy()
        figure = result.plot()
        assert mpl.rcParams.copy() == before
    assert isinstance(figure, Figure)
    assert any(axes.has_data() or axes.texts for axes in figure.axes)


def test_importing_leaves_matplotlib_alone():
    program = """
import importlib, pkgutil, matplotlib
before = repr(matplotlib.rcParams)
from lagnet import *
import lagnet.report.plots as plots
for module in pkgutil.iter_modules(plots.__path__):
    importlib.import_module(f"{plots.__name__}.{module.name}")
assert repr(matplotlib.rcParams) == before
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_api_page_is_current():
    for path, text in API_PAGE["generated"]().items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"
