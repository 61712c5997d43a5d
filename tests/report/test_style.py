import resource
from io import BytesIO

import numpy as np
import pytest

from lagnet.report import style


@pytest.mark.parametrize("room", [1_000, 10_000, 25_000, 40_000])
def test_a_figure_that_does_not_fit_on_the_disk_says_so(tmp_path, room):
    figure, axes = style.panels()
    axes.plot(*np.random.default_rng(0).random((2, 5000)))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            style.save_figure(figure, tmp_path / "figure.pdf", BytesIO(), simulated=False)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
