import math

import pytest
from lxml import html

from embedui.views.train.monitor import live_curve


def scale(labels, attribute):
    """From a percentage of the plot to a value, as a reader would take it from the first and last label."""
    (a, low), *_, (b, high) = [(float(t.get(attribute)[:-1]), float(t.text.replace(",", ""))) for t in labels]
    return lambda place: low + (high - low) * (place - a) / (b - a)


@pytest.mark.parametrize(
    ("epochs", "losses", "total"),
    [
        ([0.5, 1, 7.5], [4.15, 2.6, 2.1], 15),
        ([0.01, 0.02], [0.0412, 0.0409], 1),
        ([3, 20_000], [1200.0, 3.0], 35_000),
        ([1, 2, 3], [2.0, math.nan, 2.0], 3),
        ([1], [0.0], 2),
    ],
)
def test_each_point_reads_off_the_axes_as_its_epoch_and_loss(epochs, losses, total):
    curve = html.fromstring(live_curve(epochs, losses, total, "epoch", "loss"))
    across, up = scale(curve.xpath("//text[@dy='1.4em']"), "x"), scale(curve.xpath("//text[@x='-6']"), "y")
    places = [tuple(map(float, point.split(","))) for point in curve.xpath("//polyline/@points")[0].split()]
    known = [(epoch, loss) for epoch, loss in zip(epochs, losses, strict=True) if not math.isnan(loss)]
    for (x, y), (epoch, loss) in zip(places, known, strict=True):
        assert 0 <= x <= 100 and 0 < y < 100
        assert across(x) == pytest.approx(epoch, abs=total / 200)
        assert up(y) == pytest.approx(loss, abs=abs(up(0) - up(100)) / 200)


def test_a_run_with_no_loss_yet_has_axes_and_no_line():
    curve = html.fromstring(live_curve([0.1], [math.nan], 5, "<b>", "loss"))
    assert curve.xpath("//polyline/@points") == [""] and "<b>" in curve.text_content()
