"""A fitted VAR, and the criteria of its orders."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator

from lagnet.errors import LeftOut
from lagnet.report import style
from lagnet.report.style import Drawing
from lagnet.var.fit import VarFit, companion

FLOOR = 1e-6  # smaller differences between scores are not told apart
MOST_NAMES = 20  # along an axis


def draw_var(fit: VarFit) -> Drawing:
    if not fit.lags:
        raise LeftOut("A VAR of order 0 has no lagged effect to draw.")
    figure, (effects, circle) = style.panels(1, 2, height=3.2, width_ratios=[1.3, 1])
    width = len(fit.names)
    by_lag = fit.t_values.to_numpy()[: fit.lags * width].reshape(fit.lags, width, width)
    strongest = np.take_along_axis(by_lag, np.abs(by_lag).argmax(axis=0)[None], axis=0)[0]
    most = max(3, np.quantile(np.abs(strongest), 0.99))
    image = effects.imshow(
        strongest, style.DIVERGING, vmin=-most, vmax=most, aspect="auto", extent=extent(width)
    )
    figure.colorbar(image, label="Classical t-value")
    name_ticks(effects.xaxis, fit.names)
    name_ticks(effects.yaxis, fit.names)
    title = "(a) Effects at lag 1" if fit.lags == 1 else "(a) Effects at each pair's strongest lag"
    effects.set(title=title, xlabel="Target", ylabel="Source")

    roots = np.linalg.eigvals(companion(fit.coefficients))
    circle.add_patch(Circle((0, 0), 1, fill=False, color=style.GREY, linewidth=0.6))
    circle.plot(roots.real, roots.imag, "o", color=style.BLACK, markersize=2.5)
    circle.set(title=f"(b) Roots, up to {np.abs(roots).max():.3f}")
    circle.set(xlabel="Real part", ylabel="Imaginary part", aspect="equal")
    return Drawing(
        figure,
        "(a) The t-value of each series' past in each equation. (b) The eigenvalues of the "
        "companion matrix. The VAR is stable if all lie inside the circle.",
    )


def draw_orders(logs: pd.DataFrame) -> Drawing:
    figure, axes = style.panels(height=2.4)
    order_lines(axes, logs)
    axes.set_title("The full VAR by order: dots mark the minima")
    style.shared_legend(figure)
    return Drawing(
        figure,
        "Criteria of the unweighted full VAR by order. Dots mark the minima.",
    )


def order_lines(axes: Axes, logs: pd.DataFrame) -> None:
    """Each criterion by order, less its value with no lags. FPE comes as its logarithm."""
    changes = logs - logs.iloc[0]
    for name, line in zip(changes, ["-", "-", "-", ":"], strict=True):
        label, best = name.upper().replace("FPE", "log FPE"), changes[name].idxmin()
        (drawn,) = axes.plot(changes[name], line, label=label)
        axes.plot(best, changes[name][best], "o", color=drawn.get_color(), markersize=4)
    axes.set(xlabel="Lags", ylabel="Criterion, less that of no lags")
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    largest = changes.abs().max(axis=None)
    if changes.max(axis=None) > -changes.min(axis=None):  # the rise would hide a shallow minimum
        axes.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(max(largest / 100, FLOOR))))
        axes.yaxis.set_major_formatter("{x:g}")


def extent(width: int) -> tuple[float, float, float, float]:
    """Of a square image whose cells are numbered from 1, with the first row on top."""
    return 0.5, width + 0.5, width + 0.5, 0.5


def name_ticks(axis: Axis, names: Sequence[object]) -> None:
    """Name the places 1, 2, ... along an axis. Of many names, evenly spaced ones are shown."""
    every = -(-len(names) // MOST_NAMES)
    labels = [style.short(name, 10) for name in names[::every]]
    upright = axis.axes.xaxis is axis and len("".join(labels)) + len(labels) > 30
    axis.set_ticks(range(1, len(names) + 1, every), labels, rotation=90 * upright)
