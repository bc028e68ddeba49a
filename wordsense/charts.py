"""Extract accuracy curves from a sweep's report, and plot them to a file."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wordsense.errors import InputError
from wordsense.report import Report
from wordsense.storage.files import OutputKind, StrPath, atomic_write, check_output

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
_MATPLOTLIB_SIGNATURE = re.compile(rb"Software\0Matplotlib|<dc:title>Matplotlib v|/Producer \(Matplotlib")
_SIGNATURE_SEARCH_BYTES = 1 << 14
# Cosine and normalized Euclidean always coincide, so the first is drawn wide and translucent, under the second.
_LINE_STYLES: dict[str, dict[str, Any]] = {
    "cosine": {"linewidth": 7, "alpha": 0.3, "marker": "o", "markersize": 12},
    "euclidean-norm": {"linestyle": "--", "marker": "x"},
    "overlap": {"linestyle": "--", "marker": "x"},
}
_BASELINE_STYLE: dict[str, Any] = {"color": "gray", "linestyle": ":"}


class Curve(NamedTuple):
    label: str
    similarity: str
    x: list[float]  # percentages of the corpus
    y: list[float]  # accuracies
    band: list[tuple[float, float]]  # the minimum and maximum over repeats; empty without repeats


def get_learning_curves(report: Report) -> list[Curve]:
    """Return a curve for each method and similarity in a report from `synonym.sweep`."""
    curves: dict[str, Curve] = {}
    has_several_methods = len({row["method"] for row in report.results}) > 1
    for row in report.results:
        label = f"{row['method']}, {row['similarity']}" if has_several_methods else row["similarity"]
        curve = curves.setdefault(label, Curve(label, row["similarity"], [], [], []))
        curve.x.append(100 * row["fraction"])
        curve.y.append(row["accuracy"])
        if "accuracy_min" in row:
            curve.band.append((row["accuracy_min"], row["accuracy_max"]))
    return list(curves.values())


def check_plot(path: StrPath, inputs: Iterable[StrPath | None] = (), force: bool = False) -> None:
    """Reject a path that `plot` cannot or must not write. Commands call this before they start their work."""
    _get_image_format(path)
    check_output(path, inputs, OutputKind("a plot", _is_matplotlib_file), force)


def _get_image_format(path: StrPath) -> str:
    if (extension := Path(path).suffix.lower()[1:]) not in FORMATS:
        raise InputError(path, None, f"a plot's extension must be one of .{', .'.join(FORMATS)}")
    return extension


def _is_matplotlib_file(path: Path) -> bool:
    """Matplotlib's metadata is near the start of a PNG or SVG file, and near the end of a PDF file."""
    with path.open("rb") as file:
        prefix = file.read(_SIGNATURE_SEARCH_BYTES)
        file.seek(max(path.stat().st_size - _SIGNATURE_SEARCH_BYTES, 0))
        return bool(_MATPLOTLIB_SIGNATURE.search(file.read() if prefix.startswith(b"%PDF") else prefix))


def plot(report: Report, path: StrPath, *, force: bool = False) -> None:
    """Plot the accuracies of a sweep.

    Args:
        report: The result of `synonym.sweep` or `lesk.sweep`.
        path: The output file. Its extension selects the format: `.png`, `.svg` or `.pdf`.
        force: Overwrite `path` even if it is not a Matplotlib plot.

    Raises:
        WordsenseError: The extension is unsupported, or `path` cannot or must not be written.
    """
    from matplotlib.figure import Figure

    check_plot(path, force=force)
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    axes = figure.subplots()
    draw = _draw_synonym_sweep if "fraction" in report.results[0] else _draw_lesk_sweep
    draw(axes, report)
    axes.set_ylabel("Accuracy (%)")
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right center", frameon=False)
    with atomic_write(path) as file:
        figure.savefig(file, format=_get_image_format(path), dpi=120)


def _draw_synonym_sweep(axes: "Axes", report: Report) -> None:
    axes.set(xlabel="Share of the text (%)", title=f"Synonym test, {report.results[0]['total']:,} questions")
    axes.axhline(report.settings["chance"], label="chance", **_BASELINE_STYLE)
    for curve in get_learning_curves(report):
        [line] = axes.plot(curve.x, curve.y, label=curve.label, **_get_line_style(curve.similarity))
        if curve.band:
            minima, maxima = zip(*curve.band, strict=True)
            axes.fill_between(curve.x, minima, maxima, color=line.get_color(), alpha=0.12)


def _draw_lesk_sweep(axes: "Axes", report: Report) -> None:
    *rows, baseline = report.results
    contexts = list(dict.fromkeys(f"{row['context']} {row['window'] or ''}".strip() for row in rows))
    axes.set(xlabel="Context", title=f"Classic Lesk, {baseline['targets']:,} targets")
    axes.set_xticks(range(len(contexts)), contexts, rotation=30, ha="right")
    axes.axhline(baseline["accuracy"], label="first sense", **_BASELINE_STYLE)
    for similarity in dict.fromkeys(row["similarity"] for row in rows):
        accuracies = [row["accuracy"] for row in rows if row["similarity"] == similarity]
        style: dict[str, Any] = _get_line_style(similarity) | {"linestyle": ""}
        axes.plot(accuracies, label=similarity, **style)


def _get_line_style(similarity: str) -> dict[str, Any]:
    return _LINE_STYLES.get(similarity, {"marker": "s"})
