"""One look for all figures, and files that come out the same every time.

Planning imports this file through the studies, so matplotlib is imported only where it is used.
"""

import io
import math
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING, Any

from luciola.report.wording import label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

GAP_TICKS = [-9, -6, -3, 0]
WIDTH = 6.6  # inches: the text width of a page with one-inch margins, near enough
_PANELS_ABREAST = 4
SETTINGS: dict[str, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titlepad": 3,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.labelsize": 8.5,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "legend.frameon": False,
    "text.parse_math": False,  # a name such as $x$ stays text
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
}
# Okabe and Ito's palette. Lines and markers differ too, so nothing rests on colour alone.
ORANGE, SKY, GREEN, BLUE = "#E69F00", "#56B4E9", "#009E73", "#0072B2"
VERMILION, PURPLE, GREY = "#D55E00", "#CC79A7", "#999999"
_LOOKS = {
    "fa": (VERMILION, "-", "o"),
    "srfa": (ORANGE, "--", "D"),
    "rfa": (SKY, ":", "v"),
    "pso": (BLUE, "-.", "s"),
    "ga": (GREEN, (0, (1, 1)), "^"),
    "abc": (PURPLE, (0, (4, 1, 1, 1, 1, 1)), "P"),
    "random": (GREY, "-", "X"),
    "hybrid": ("black", "-", "D"),
    "random-forest": (GREY, "-", "v"),
    "svc": (PURPLE, "-", "X"),
    "mean": ("#555555", (0, (6, 2)), "d"),
    "exact": ("#117733", "-", "H"),
    "logistic-regression": ("#6699CC", "-", "p"),
    "cma-es": ("#882255", "--", "h"),
    "de": ("#999933", "-", "p"),
    "l-shade": ("#332288", ":", "<"),
}
# For the user's methods. With these three lengths, 28 lines differ, and 35 markers.
_SPARE_COLOURS = ["black", "#44AA99", "#EE3377", "#8C510A", "#AA44FF", "#66A61E", "#0000FF"]
_SPARE_LINES = ["-", "--", "-.", ":"]
_SPARE_MARKERS = ["*", ">", "x", "+", "1"]


@dataclass(frozen=True)
class RenderedFigure:
    """A drawn figure, as the bytes of its two files."""

    name: str
    caption: str
    png: bytes
    pdf: bytes


def looks(methods: Iterable[str], **overrides: Any) -> dict[str, dict[str, Any]]:
    """Return, for each method, the keywords of `plot` that tell it from the others.

    `overrides` are keywords for all the methods, such as `marker=""`.
    """
    spare = zip(*map(cycle, (_SPARE_COLOURS, _SPARE_LINES, _SPARE_MARKERS)), strict=False)
    chosen = {method: _LOOKS.get(method) or next(spare) for method in methods}
    return {
        method: {"color": colour, "linestyle": line, "marker": marker, "label": text(label(method))}
        | overrides
        for method, (colour, line, marker) in chosen.items()
    }


def text(name: str, width: int = 24) -> str:
    """Wrap a name for a figure. A character that the font lacks shows its code, not a box."""
    from matplotlib.font_manager import findfont, get_font

    font = get_font(findfont("DejaVu Sans"))
    shown = "".join(c if font.get_char_index(ord(c)) else f"[U+{ord(c):04X}]" for c in name)
    return textwrap.fill(shown, width)


def new_figure(height: float) -> "Figure":
    """Return an empty figure as wide as the page's text, and `height` inches high."""
    from matplotlib.figure import Figure

    return Figure((WIDTH, height), layout="constrained")


def panels(
    titles: list[str], height: float = 1.45, stretch: bool = True, **sharing: Any
) -> tuple["Figure", list["Axes"]]:
    """Return a figure with one titled panel for each title, four abreast, and those panels.

    Parameters
    ----------
    titles
        The panels' titles.
    height
        That of one row of panels, in inches.
    stretch
        Whether to make the row higher if it has only one or two panels.
    sharing
        Keywords for `add_subplot`.
    """
    columns = min(_PANELS_ABREAST, len(titles))
    rows = math.ceil(len(titles) / columns)
    height = height * rows * (1.7 if stretch and columns < 3 else 1.0) + 0.9
    figure = new_figure(height)
    axes = [figure.add_subplot(rows, columns, index + 1, **sharing) for index in range(len(titles))]
    for panel, title in zip(axes, titles, strict=True):
        panel.set_title(text(title))
    return figure, axes


def row_labels(methods: Iterable[str], panel_index: int) -> list[str]:
    """Return the methods' tick labels for one of `panels`. Only the leftmost panels show them."""
    is_leftmost = panel_index % _PANELS_ABREAST == 0
    return [text(label(method), 40) if is_leftmost else "" for method in methods]


def legend(figure: "Figure", panel: "Axes") -> None:
    """Add a legend above the panels, from one panel's lines.

    Unlike matplotlib's own, it keeps labels that start with _, since a user's name may.
    """
    handles = [line for line in panel.lines if not str(line.get_label()).startswith("_child")]
    names = [str(handle.get_label()) for handle in handles]
    per_row = min(7, max(1, 135 // (max(map(len, names), default=0) + 8)))
    extra_rows = math.ceil(len(names) / per_row) - 2
    if extra_rows > 0:  # make room, or it would squeeze the panels out
        lines = 2 if any("\n" in name for name in names) else 1
        figure.set_figheight(figure.get_figheight() + 0.16 * lines * extra_rows)
    figure.legend(handles, names, loc="outside upper center", ncols=per_row, handlelength=2.6)


def powers_of_ten(exponent: float, _: object = None) -> str:
    """A tick label for an axis that holds base-10 logarithms."""
    return f"1e{exponent:g}" if exponent else "1"


def footnote(figure: "Figure", axis_label: str, note: str) -> None:
    """Put an axis label under all the panels, and a note under that.

    Figures travel without their captions, so a warning goes on the figure itself.
    """
    figure.supxlabel(
        "\n".join(line for line in (axis_label, note) if line), fontsize=8, linespacing=1.6
    )


def picture(name: str, draw: Callable[[], tuple["Figure", str] | None]) -> RenderedFigure | None:
    """Call `draw` in our style, whatever a matplotlibrc says, and render what it returns."""
    import matplotlib.style

    with matplotlib.style.context(["default", SETTINGS]):
        drawn = draw()
        if not drawn:
            return None
        figure, caption = drawn
        png, pdf = io.BytesIO(), io.BytesIO()
        figure.savefig(png, format="png", dpi=170, metadata={"Software": None})
        figure.set_layout_engine("none")  # laid out once is enough
        undated = dict.fromkeys(["CreationDate", "Creator", "Producer"])
        figure.savefig(pdf, format="pdf", metadata=undated)
    return RenderedFigure(name, caption, png.getvalue(), pdf.getvalue())
