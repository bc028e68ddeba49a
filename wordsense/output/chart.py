"""Render learning curves as a plain-text chart."""

from wordsense.charts import Curve

_MAX_ROWS, _MAX_WIDTH = 14, 63
_MARKERS = "o+x#%&=~^"


def render_text_chart(curves: list[Curve]) -> str:
    """Overlapping points are drawn side by side, so that identical curves are both visible."""
    y_min, y_max = min(min(curve.y) for curve in curves), max(max(curve.y) for curve in curves)
    y_step = next(step for step in (1, 2.5, 5, 10) if y_max - y_min <= step * _MAX_ROWS)
    y_origin = y_step * round(y_min / y_step)
    x_min, x_max = curves[0].x[0], curves[0].x[-1]
    width = _MAX_WIDTH - _MAX_WIDTH % min(max(len(curves[0].x) - 1, 1), _MAX_WIDTH)  # spaces the points evenly

    grid = [[" "] * (width + len(curves) + 1) for _ in range(round((y_max - y_origin) / y_step) + 1)]
    for curve, marker in zip(curves, _MARKERS, strict=False):
        for x, y in zip(curve.x, curve.y, strict=True):
            row, column = grid[round((y - y_origin) / y_step)], round((x - x_min) / (x_max - x_min or 1) * width)
            free_column = next((index for index in range(column, column + len(curves)) if row[index] == " "), column)
            row[free_column] = marker

    lines = [f"{y_origin + index * y_step:5.1f}| {''.join(row)}".rstrip() for index, row in enumerate(grid)]
    left_label, right_label = f"{x_min:g}%", f"{x_max:g}% of the text"
    x_axis = f"     +{'-' * (width + 3)}"
    x_labels = f"       {left_label}{right_label:>{width + 2 - len(left_label)}}"
    legend = "   ".join(f"{marker} {curve.label}" for curve, marker in zip(curves, _MARKERS, strict=False))
    return "\n".join([*reversed(lines), x_axis, x_labels, f"       {legend}"])
