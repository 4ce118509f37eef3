"""Words right when recasing lower-cased references."""

from collections import Counter, defaultdict

from harness import Bench, read_lines, row, write_lines
from translation import TECHDOCS


def share_right(lines: list[str], references: list[str]) -> str:
    pairs = [pair for a, b in zip(lines, references, strict=True) for pair in zip(a.split(), b.split(), strict=True)]
    return f"{100 * sum(a == b for a, b in pairs) / len(pairs):.2f}%"


def commonest_case(training: list[str], lines: list[str]) -> list[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for line in training:
        for word in line.split()[1:]:
            counts[word.lower()][word] += 1
    cased = (
        " ".join(counts[word].most_common(1)[0][0] if word in counts else word for word in line.split())
        for line in lines
    )
    return [line[:1].upper() + line[1:] for line in cased]


def recasing(bench: Bench) -> None:
    for source, target in (("de", "en"), ("en", "de")):
        model, _ = bench.train(TECHDOCS, source, target, "--no-tune", threads=2)
        references = read_lines(bench.data / TECHDOCS / f"test.{target}")
        lower = [line.lower() for line in references]
        ours = bench.termwise("recase", "--model", model, write_lines(bench.work / "lower", lower)).output
        row(f"recasing, {target}", "Termwise", share_right(ours.split("\n")[:-1], references))
        baseline = commonest_case(read_lines(bench.data / TECHDOCS / f"train.{target}"), lower)
        row(f"recasing, {target}", "each word's commonest case", share_right(baseline, references))
