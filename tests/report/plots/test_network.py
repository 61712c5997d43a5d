"""The drawing of a network, read back from the figure."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from planted_networks import HOSTILE, planted, scattered

from lagnet.report import style
from lagnet.report.plots.network import PAGE, draw_network, lay_out
from lagnet.report.plots.network_layout import routes


def overlaps(centres, sizes):
    clash = np.abs(centres[:, None] - centres) < (sizes[:, None] + sizes) / 2
    return (clash.all(axis=2).sum() - len(centres)) // 2


def written(figure):
    return {text.get_text(): np.array(text.get_position()) for text in figure.axes[0].texts[1:]}


def test_arrows_point_at_their_targets_with_sign_and_size():
    figure = planted([*"ABCDE"], {(0, 1): 0.3, (2, 3): -0.1, (4, 4): 0.5}).plot()
    names, (lines, heads) = written(figure), figure.axes[0].collections
    assert set(names) == set("ABCD")

    def nearest(point):
        return min(names, key=lambda name: np.hypot(*(names[name] - point)))

    assert [nearest(line[0]) for line in lines.get_segments()] == ["C", "A"]
    assert [nearest(head.vertices[0]) for head in heads.get_paths()] == ["D", "B"]
    assert [to_hex(colour).upper() for colour in lines.get_colors()] == [style.RED, style.BLUE]
    assert lines.get_linewidths()[1] > 2 * lines.get_linewidths()[0]


def test_no_edge_is_said_in_a_sentence():
    figure, caption = draw_network(planted([*"ABC"], {(0, 0): 0.5}))
    assert "No edge was found between the 3 series" in figure.axes[0].texts[0].get_text()
    assert "has no edge between its 3 coins" in caption


@pytest.mark.filterwarnings("error")
def test_hostile_names_stay_distinct_and_on_the_page():
    figure = planted(HOSTILE, {(k, k + 1): 0.1 for k in range(len(HOSTILE) - 1)}).plot()
    assert len(written(figure)) == len(HOSTILE)
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    assert all(figure.bbox.count_contains(box.corners()) == 4 for box in boxes)


def test_a_thousand_edges_fit_a_page_with_every_name():
    network = scattered(400, 1000)
    figure = network.plot()
    assert set(written(figure)) == set(network.edges()[["source", "target"]].stack())
    assert len(figure.axes[0].collections[0].get_segments()) == 1000
    assert figure.get_figwidth() == style.WIDTH and figure.get_figheight() < 8


def test_what_a_page_cannot_hold_is_left_out_and_said():
    network = planted(range(1400), {(2 * k, 2 * k + 1): 0.1 + k / 1000 for k in range(700)})
    figure, caption = draw_network(network)
    assert f"the {len(written(figure)) // 2} most significant of 700 edges" in caption
    assert "1399" in written(figure) and figure.get_figheight() < 8.1


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(2, 70), st.floats(0.3, 3), st.integers(0, 99), st.sampled_from([250, PAGE]))
def test_boxes_never_overlap_or_leave_the_width_and_always_repeat(coins, density, seed, width):
    edges = scattered(coins, int(np.clip(coins * density, 1, coins**2 - coins)), seed).edges()
    picture = lay_out(edges, 7, width, 400)
    assert overlaps(picture.centres, picture.sizes) == 0
    assert (picture.centres - picture.sizes / 2).min() > -1e-6
    assert (picture.centres + picture.sizes / 2)[:, 0].max() < width + 1e-6
    assert (lay_out(edges, 7, width, 400).centres == picture.centres).all()


def test_a_chain_too_long_for_a_line_keeps_room_for_its_arrows():
    names = [f"COIN{k}" for k in range(16)]
    picture = lay_out(pd.DataFrame({"source": names[:-1], "target": names[1:]}), 7, PAGE, 400)
    ends = routes(picture.pairs, picture.centres, picture.sizes, 2)
    assert np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1).min() > 10


def test_components_lie_apart():
    edges = pd.DataFrame({"source": [*"AAAAFFI"], "target": [*"BCDEGHJ"]})
    picture = lay_out(edges, 7, PAGE, 400)
    groups = [picture.names.isin([*group]) for group in ("ABCDE", "FGH", "IJ")]
    low = np.array([(picture.centres - picture.sizes / 2)[group].min(axis=0) for group in groups])
    high = np.array([(picture.centres + picture.sizes / 2)[group].max(axis=0) for group in groups])
    assert overlaps((low + high) / 2, high - low) == 0
