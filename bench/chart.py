"""A bar for each ratio against Go, on a logarithmic scale, as SVG."""

from __future__ import annotations

import math

from harness import Row

LEFT, WIDTH, LINE, TOP = 270, 420, 22, 36


def draw(rows: list[Row]) -> str:
    largest = max(100.0, *(row.ratio for row in rows))
    height = TOP + LINE * len(rows) + 28

    def x(ratio: float) -> float:
        return LEFT + WIDTH * math.log(max(ratio, 1)) / math.log(largest)

    def text(left: float, top: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{left:.0f}" y="{top:.0f}" text-anchor="{anchor}">{words}</text>'

    def upright(left: float, top: float, length: float, colour: str, width: int) -> str:
        return f'<path d="M{left:.0f} {top}v{length}" stroke="{colour}" stroke-width="{width}"/>'

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {LEFT + WIDTH + 60} {height}"'
        ' font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 20, "Times faster than Go; the black mark is the target"),
    ]
    for tick in (1, 3, 10, 30, 100):
        parts.append(upright(x(tick), TOP - 4, LINE * len(rows) + 4, "#ddd", 1))
        parts.append(text(x(tick), height - 10, f"{tick}×", "middle"))
    for index, row in enumerate(rows):
        top, goal = TOP + LINE * index, row.target.factor if row.target else 1
        parts += [
            text(LEFT - 8, top + 12, f"{row.work}: {row.subject}", "end"),
            f'<path d="M{LEFT} {top + 8}H{x(row.ratio):.0f}" stroke="#4c8dc9" stroke-width="16"/>',
            upright(x(goal), top - 1, 18, "black", 2),
            text(x(max(row.ratio, goal)) + 6, top + 12, f"{row.ratio:.3g}×"),
        ]
    return "\n".join([*parts, "</svg>", ""])
