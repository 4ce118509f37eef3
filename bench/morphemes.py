"""The Korean analyser and morpheme model against gold segmentations."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Bench, read_lines, row, write_lines

Morphemes = tuple[str, ...]
Eojeol = tuple[str, Morphemes]
# For each of an eojeol's words, its analyses; the best first.
Analyses = list[list[Morphemes]]


def folded(morphemes: Morphemes) -> Morphemes:
    """Gives one spelling to the endings that the data's notes call allomorphs."""

    def fold(form: str) -> str:
        return re.sub("^[아여ㅕ](?=[서도야요라다]?$)", "어", re.sub("^(았|였|ㅕㅆ)$", "었", form))

    return (*morphemes[:1], *map(fold, morphemes[1:]))


def read_gold(path: Path) -> list[list[Eojeol]]:
    blocks = (block.split("\n") for block in "\n".join(read_lines(path)).strip().split("\n\n"))
    pairs = ([line.split("\t") for line in block] for block in blocks)
    return [[(surface, folded(tuple(forms.split("+")))) for surface, forms in sentence] for sentence in pairs]


def by_eojeol(sentence: list[Eojeol], words: list[Any]) -> Iterator[tuple[Eojeol, Analyses]]:
    """Leaves out the analyses that a morpheme model did not consider."""
    begin = 0
    for eojeol in sentence:
        end = begin + len(eojeol[0])
        inside = [word["analyses"] for word in words if begin <= word["begin"] < end]
        yield eojeol, [[tuple(m["form"] for m in a["morphemes"]) for a in word if a["probability"]] for word in inside]
        begin = end + 1


def compare(bench: Bench, gold: Path, *options: object) -> list[tuple[Eojeol, Analyses]]:
    sentences = read_gold(gold)
    text = write_lines(bench.work / "text", (" ".join(surface for surface, _ in sentence) for sentence in sentences))
    bench.termwise("segment", text, "--json", "-o", bench.work / "analyses", *options, threads=2)
    found = (json.loads(line)["words"] for line in read_lines(bench.work / "analyses"))
    return [pair for sentence, words in zip(sentences, found, strict=True) for pair in by_eojeol(sentence, words)]


def holds(analyses: Analyses, gold: Morphemes, start: Morphemes = ()) -> bool:
    if not analyses or folded(start) != gold[: len(start)]:
        return not analyses and folded(start) == gold
    return any(holds(analyses[1:], gold, start + analysis) for analysis in analyses[0])


def best(analyses: Analyses) -> Morphemes:
    return folded(tuple(form for word in analyses for form in word[0]))


def f1(pairs: list[tuple[Eojeol, Analyses]]) -> float:
    """A morpheme is right if its own eojeol has it in the gold."""
    right = sum((Counter(gold) & Counter(best(found))).total() for (_, gold), found in pairs)
    return 200 * right / sum(len(gold) + len(best(found)) for (_, gold), found in pairs)


def coverage(pairs: list[tuple[Eojeol, Analyses]]) -> str:
    held = sum(holds(found, gold) for (_, gold), found in pairs)
    listed = sum(max(map(len, found)) for _, found in pairs)
    return f"{100 * held / len(pairs):.2f}% ({listed / len(pairs):.1f} analyses in a list)"


def morphemes(bench: Bench) -> None:
    folder = bench.data / "ko-morph"
    learn = ["--learn", folder / "raw.txt.xz"]
    for name in ("dev.tsv", "test.tsv", "kaist/test.tsv"):
        for system, options in (
            ("the analyser, choosing by its costs", []),
            ("the paper's model", [*learn, "--prior", "uniform"]),
            ("the model with the lexicon's prior", learn),
        ):
            pairs = compare(bench, folder / name, *options)
            row(name, system, f"morpheme F1 {f1(pairs):.2f}; the list holds the gold analysis for {coverage(pairs)}")
