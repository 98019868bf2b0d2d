#!/usr/bin/env python3
"""Draws the JSON of `kgen bench` as speed by size, or as a roofline."""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

Point = tuple[float, float]


def points_by_library(cases: list[dict[str, Any]], kind: str) -> dict[str, list[Point]]:
    points = defaultdict(list)
    for case in cases:
        x = case["flops"] / case["bytes"] if kind == "roofline" else case["flops"]
        for result in case["results"]:
            if "gflops" in result:
                points[result["name"]].append((x, result["gflops"]))
    return points


def draw(runs: list[dict[str, Any]], kind: str) -> Figure:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    points = points_by_library([case for run in runs for case in run["cases"]], kind)
    for order, (name, pairs) in enumerate(points.items()):
        axes.loglog(*zip(*pairs, strict=True), ".", label=name, alpha=0.7, zorder=10 - order)
    if kind == "roofline":
        if "limits" not in runs[0]:
            raise ValueError("it has no limits; run `kgen probe`, and then the benchmark again")
        bandwidth, peak = runs[0]["limits"]["gbytes"], runs[0]["limits"]["gflops"]
        least, most = axes.get_xlim()
        corners = sorted((least, peak / bandwidth, most))
        roof = [min(peak, x * bandwidth) for x in corners]
        axes.loglog(corners, roof, "k", linewidth=1, label="measured limit")
    axes.set_xlabel("operations a byte" if kind == "roofline" else "operations in the call")
    axes.set_ylabel("GFLOP/s")
    axes.set_title(runs[0]["device"], parse_math=False)
    axes.grid(alpha=0.3)
    for text in axes.legend().get_texts():
        text.set_parse_math(False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("size", "roofline"))
    parser.add_argument("json", type=Path, nargs="+", help="what `kgen bench --json` printed")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a .png or .svg file")
    arguments = parser.parse_args()
    try:
        runs = [json.loads(path.read_bytes()) for path in arguments.json]
        draw(runs, arguments.kind).savefig(arguments.output)
    except (KeyError, TypeError) as error:
        parser.exit(1, f"plot.py: this is not the JSON of `kgen bench`: {error!r}\n")
    except (OSError, ValueError) as error:
        parser.exit(1, f"plot.py: {error}\n")


if __name__ == "__main__":
    main()
