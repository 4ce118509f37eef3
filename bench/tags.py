"""Whether a pair of tags comes back around the words that it marked.

The reference is the aligner's: it is trained on the corpus together with the system's own translations, and a phrase
counts if its first and last words are linked on both sides and no link leaves it.
"""

import random
import re
from pathlib import Path

from harness import EN_DE, Bench, read_lines, row, write_lines

LONGEST_PHRASE = 5
Span = tuple[int, int]


def places(tokens: list[str], text: str) -> list[Span]:
    spans: list[Span] = []
    for token in tokens:
        found = re.compile(re.escape(token), re.IGNORECASE).search(text, spans[-1][1] if spans else 0)
        if not found:
            return []
        spans.append(found.span())
    return spans


def phrases(source: str, target: str, tokens: str, links: str) -> list[tuple[Span, Span]]:
    left, right = (
        places(side.split(), text) for side, text in zip(tokens.split(" ||| "), (source, target), strict=True)
    )
    pairs = [(int(i), int(j)) for i, j in (link.split("-") for link in links.split())] if left and right else []
    found = []
    for first, last in sorted({(i, k) for i, _ in pairs for k, _ in pairs if 0 <= k - i < LONGEST_PHRASE}):
        linked = [j for i, j in pairs if first <= i <= last]
        if all(first <= i <= last for i, j in pairs if min(linked) <= j <= max(linked)):
            marked, wanted = (left[first][0], left[last][1]), (right[min(linked)][0], right[max(linked)][1])
            if re.fullmatch(r"\w[\w ]*\w", source[slice(*marked)]):
                found.append((marked, wanted))
    return found


def with_tags(text: str, span: Span) -> str:
    return f"{text[: span[0]]}<b>{text[slice(*span)]}</b>{text[span[1] :]}"


def make_cases(bench: Bench, model: list[object], part: str) -> tuple[Path, list[str]]:
    corpus = bench.data / "en-de-techdocs"
    sources = [line for line in read_lines(corpus / f"{part}.en") if "<" not in line and "&" not in line]
    outputs = bench.termwise("translate", write_lines(bench.work / "plain", sources), *model).output.splitlines()
    for language, lines in (("en", sources), ("de", outputs)):
        write_lines(bench.work / f"both.{language}", lines + read_lines(corpus / f"train.{language}"))
    tokens = bench.work / "tokens"
    links = bench.termwise("align", bench.work / "both", *EN_DE, "--tokens", tokens).output.splitlines()
    chooser = random.Random(1)
    tagged, expected = [], []
    for source, output, both, own in zip(sources, outputs, read_lines(tokens), links, strict=False):
        if choices := phrases(source, output, both, own):
            marked, wanted = chooser.choice(choices)
            tagged.append(with_tags(source, marked))
            expected.append(with_tags(output, wanted))
    return write_lines(bench.work / "tagged", tagged), expected


def agreement(outputs: list[str], expected: list[str]) -> str:
    def words(line: str) -> set[int]:
        before, inside, _ = re.split("</?b>", line)
        return {len(before) + word.start() for word in re.finditer(r"\w+", inside)}

    pairs = [(words(output), words(wanted)) for output, wanted in zip(outputs, expected, strict=True)]
    exact = sum(found == wanted for found, wanted in pairs) / len(pairs)
    overlap = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
    return f"same words {exact:.1%}, word F1 {overlap:.1%} ({len(pairs)} pairs)"


def tags(bench: Bench) -> None:
    statistical, _ = bench.train("en-de-techdocs", "en", "de")
    models: dict[str, list[object]] = {"statistical": ["--model", statistical], "neural": [*bench.neural_arguments()]}
    for name, model in models.items():
        tagged, expected = make_cases(bench, model, "test")
        outputs = bench.termwise("translate", tagged, *model).output.splitlines()
        row("a pair of tags around a phrase", name, agreement(outputs, expected))
