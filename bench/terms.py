"""The glossary promise: terms bound by the matcher, and terms that reach the output."""

import json
from pathlib import Path
from random import Random
from typing import Any

from harness import Bench, read_lines, row, write_lines
from translation import TECHDOCS

SETS = {"iate.414": "terms-dinu2019/iate.414.test", "terms-wmt25": "terms-wmt25/test"}
Pairs = list[tuple[str, str]]


def read_terms(path: Path) -> list[Pairs]:
    rows = (line.split("\t") if line else [] for line in read_lines(path))
    return [list(zip(fields[::2], fields[1::2], strict=True)) for fields in rows]


def translate(bench: Bench, model: Path, text: Path, *options: object) -> tuple[list[str], list[Any]]:
    report = bench.work / "report"
    output = bench.termwise(
        "translate", "--model", model, text, "--report", report, *options, threads=bench.cores
    ).output
    return output.split("\n")[:-1], [json.loads(line) for line in read_lines(report)]


def sources(report: Any, key: str) -> set[str]:
    return {term["source"].lower() for term in report.get(key, [])}


def matching(bench: Bench, name: str, model: Path, text: Path, listed: list[Pairs]) -> None:
    glossary = write_lines(bench.work / "glossary.tsv", sorted({f"{s}\t{t}" for line in listed for s, t in line}))
    _, reports = translate(bench, model, text, "--glossary", glossary)
    outcomes = [
        next((key for key in ("terms", "hints", "overruled") if source.lower() in sources(report, key)), "not found")
        for line, report in zip(listed, reports, strict=True)
        for source, _ in line
    ]
    bound = outcomes.count("terms")
    rest = ", ".join(f"{outcomes.count(key)} {key}" for key in ("hints", "overruled", "not found"))
    row(
        f"{name}: listed terms bound",
        "Termwise",
        f"{100 * bound / len(outcomes):.2f}% ({bound} of {len(outcomes)}; {rest})",
    )


def stem(word: str) -> str:
    """A crude test, apart from the verifier: any form of a word starts with this, once umlauts are ignored."""
    return plain(word)[: max(len(word) - 2, 3)]


def plain(text: str) -> str:
    return text.casefold().translate(str.maketrans("äöü", "aou"))


def reaching(bench: Bench, what: str, model: Path, text: Path, listed: list[Pairs]) -> None:
    file = write_lines(bench.work / "terms", ("\t".join(side for pair in line for side in pair) for line in listed))
    outputs, reports = translate(bench, model, text, "--terms", file)
    reached = given = absent = 0
    for line, output, report in zip(listed, outputs, reports, strict=True):
        for source, target in line:
            if source.lower() in sources(report, "absent") | (sources(report, "overruled") - sources(report, "terms")):
                absent += 1
            else:
                given += 1
                reached += all(stem(word) in plain(output) for word in target.split())
    row(
        what,
        "Termwise",
        f"{100 * reached / given:.2f}% ({reached} of {given}; {absent} more absent or overruled)",
    )


def invented_word(source: str) -> str:
    return "Q" + "".join(Random(source.lower()).choices("bdfgklmoru", k=9))


def terms(bench: Bench) -> None:
    model, _ = bench.train(TECHDOCS, "en", "de", threads=2)
    for name, prefix in SETS.items():
        text, listed = bench.data / f"{prefix}.en", read_terms(bench.data / f"{prefix}.terms")
        matching(bench, name, model, text, listed)
        reaching(bench, f"{name}: --terms in the output", model, text, listed)
        invented = [[(source, invented_word(source)) for source, _ in line] for line in listed]
        reaching(bench, f"{name}: invented --terms in the output", model, text, invented)
