"""Diagrams of the three predictive models, on a real window."""

from collections.abc import Sequence

from embedcore.messages import msg
from embedui.figures.colours import CENTRE, NEUTRAL, OUTSIDE
from embedui.figures.plane import fitted_size, text_width
from embedui.frame.escaping import escape
from embedui.frame.language import shown

WIDTH, HEIGHT = 330, 215
Layer = Sequence[tuple[str, str]]  # each box's text and colour


def _diagram(layers: Sequence[Layer]) -> str:
    """From the top down. Equal layers join box to box, a shorter one in threes, a single box to all."""
    step = (HEIGHT - 30) / (len(layers) - 1)
    shapes = []
    for depth, layer in enumerate(layers):
        y, room = 15 + depth * step, WIDTH / len(layer)
        for i, (text, colour) in enumerate(layer):
            x, size = (i + 0.5) * room, fitted_size(text, room - 8)
            width = max(text_width(shown(text), size) + 6, min(room - 8, 56))
            above = layers[depth - 1] if depth else ()
            sources = (
                range(len(above))
                if 1 in (len(layer), len(above))
                else range(i, i + len(above) - len(layer) + 1)
            )
            shapes += [
                f'<path d="M{(j + 0.5) * WIDTH / len(above):.0f} {y - step + 12:.0f}L{x:.0f} {y - 12:.0f}" '
                f'stroke="{NEUTRAL}"/>'
                for j in sources
            ]
            shapes.append(
                f'<rect x="{x - width / 2:.0f}" y="{y - 12:.0f}" width="{width:.0f}" height="24" rx="5" '
                f'fill="{colour}22" stroke="{colour}"/>'
            )
            shapes.append(
                f'<text x="{x:.0f}" y="{y + 5:.0f}" font-size="{size:.1f}" text-anchor="middle" '
                f'style="stroke:none">{escape(text)}</text>'
            )
    return (
        f'<svg class="wv-drawing" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'style="max-height:15rem">{"".join(shapes)}</svg>'
    )


def diagrams(window: Sequence[str | None]) -> dict[str, str]:
    """By method. `window` holds 2m + 1 words, None past the sentence's ends."""
    reach = len(window) // 2
    boxes = [(word or "–", CENTRE if i == reach else OUTSIDE) for i, word in enumerate(window)]
    centre, around = [boxes[reach]], [box for i, box in enumerate(boxes) if i != reach and window[i]]
    softmax = [(msg("softmax over all words"), NEUTRAL)]
    return {
        "skipgram": _diagram([centre, [("v", CENTRE)], softmax, around]),
        "cbow": _diagram(
            [around, [("v", OUTSIDE)] * len(around), [(msg("sum or mean: h"), NEUTRAL)], softmax, centre]
        ),
        "cw": _diagram(
            [
                boxes,
                [("v", colour) for _, colour in boxes],
                [(msg("convolution"), NEUTRAL)] * (len(boxes) - 2),
                [(msg("hidden layer"), NEUTRAL)],
                [(msg("score g(s)"), NEUTRAL)],
            ]
        ),
    }
