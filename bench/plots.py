"""Draws the manual's plots from its tables, so that each figure stands once: python bench/plots.py"""

import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
BLUE, GREY = "#1f5fa8", "#777777"


def table(page: str, heading: str) -> list[list[str]]:
    """The rows of the first table under a heading."""
    section = (DOCS / page).read_text(encoding="utf-8").split(f"## {heading}\n")[1]
    lines = re.findall(r"(?:^\|.*\n)+", section, re.M)[0].splitlines()[2:]
    return [[cell.strip().replace("`", "") for cell in line.split("|")[1:-1]] for line in lines]


def numbers(cell: str) -> list[float]:
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", cell)]


def plot(name: str, bars: list[tuple[str, float]], unit: str, bound: tuple[float, str], scale: str) -> None:
    figure = Figure(figsize=(8, 0.9 + 0.25 * len(bars)), layout="constrained")
    axes = figure.subplots()
    left = 1 if scale == "log" else 0
    drawn = axes.barh([label for label, _ in bars], [value - left for _, value in bars], left=left, color=BLUE)
    axes.bar_label(drawn, [f"{value:g}" for _, value in bars], padding=3)
    axes.axvline(bound[0], color=GREY, linestyle="--", zorder=0)
    axes.set(xscale=scale, xlabel=f"{unit}; the line is {bound[1]}", ylim=(len(bars) - 0.4, -0.6))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": name}):
        figure.savefig(DOCS / name, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))


def main() -> None:
    leads = [(f"{task} ({peer})", numbers(lead)[0]) for task, peer, lead in table("benchmarks.md", "Against the peers")]
    plot("peers.svg", leads, "times as fast as the peer", (2, "the aim"), "log")
    growth: dict[str, float] = {}
    for cells in table("timings.md", "The table"):
        what = cells[0].split(":")[0] or list(growth)[-1]
        growth[what] = max(growth.get(what, 0), numbers(cells[-1])[0])
    plot("growth.svg", list(growth.items()), "time for ten times the input, at worst", (12, "the limit"), "linear")


if __name__ == "__main__":
    main()
