#!/usr/bin/env python3
"""Draw docs/images/accuracy-speed.svg from the table under "Accuracy against speed" in docs/benchmarks.md."""

import math
from dataclasses import dataclass
from html import escape

from common import ROOT

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 760, 420, 60, 740, 20, 365
SPEEDS, SCORES = [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50], [76, 78, 80, 82, 84, 86, 88]


@dataclass(frozen=True)
class Point:
    name: str
    las: float
    speed: float


def read_points() -> list[Point]:
    section = (ROOT / "docs/benchmarks.md").read_text().split("## Accuracy against speed")[1].split("\n## ")[0]
    rows = [line.replace("`", "").split("|")[1:4] for line in section.splitlines() if line.startswith("|")]
    return [Point(name.strip(), float(las), float(speed)) for name, las, speed in rows[2:]]


def x(speed: float) -> int:
    return round(LEFT + (RIGHT - LEFT) * math.log(speed / SPEEDS[0]) / math.log(SPEEDS[-1] / SPEEDS[0]))


def y(las: float) -> int:
    return round(BOTTOM - (BOTTOM - TOP) * (las - SCORES[0]) / (SCORES[-1] - SCORES[0]))


def text(at_x: int, at_y: int, content: str, anchor: str = "middle", colour: str = "#555") -> str:
    return f'<text x="{at_x}" y="{at_y}" text-anchor="{anchor}" fill="{colour}">{escape(content)}</text>'


def main() -> None:
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="13">']
    parts.append('<rect width="100%" height="100%" fill="white"/>')
    for speed in SPEEDS:
        parts += [f'<path d="M{x(speed)} {TOP}V{BOTTOM}" stroke="#e5e5e5"/>', text(x(speed), BOTTOM + 18, f"{speed}×")]
    for las in SCORES:
        parts += [f'<path d="M{LEFT} {y(las)}H{RIGHT}" stroke="#e5e5e5"/>', text(LEFT - 8, y(las) + 4, str(las), "end")]
    parts += [text(WIDTH // 2, HEIGHT - 12, "Speed on one core, as a multiple of spaCy's"), text(18, HEIGHT // 2 - 10, "LAS")]
    for point in read_points():
        colour = "#1565c0" if point.name.startswith("Stemma") else "#777"
        parts.append(f'<circle cx="{x(point.speed)}" cy="{y(point.las)}" r="5" fill="{colour}"/>')
        on_left = 1 < point.speed < 3  # the others have room on their right
        parts.append(text(x(point.speed) + (-9 if on_left else 9), y(point.las) + 4, point.name, "end" if on_left else "start", colour))
    (ROOT / "docs/images/accuracy-speed.svg").write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
