"""Time and memory for a corpus as large as the glossary paper's, generated from the English-German data."""

import os
import re
import subprocess
import time
from collections import Counter
from itertools import accumulate
from pathlib import Path
from random import Random

from harness import EN_DE, Bench, read_lines, row

PAIRS = 4_500_000
ENTRIES = 1_000_000
# The commonest words stay, and so does this share of the others.
COMMON = 150
KEPT = 0.5
SYLLABLES = [start + vowel for start in "bdfgklmnprstvz" for vowel in "aeiou"]
# The words of both sides, and the places of those that translate each other and may be replaced.
Template = tuple[list[str], list[str], list[tuple[int, int]]]


def templates(bench: Bench) -> list[Template]:
    tokens = bench.work / "tokens"
    links = bench.termwise("align", bench.data / "en-de-news/train", *EN_DE, "--tokens", tokens, threads=2).output
    pairs = [[side.split() for side in line.split(" ||| ")] for line in read_lines(tokens)]
    common = {word for word, _ in Counter(word.lower() for pair in pairs for word in pair[0]).most_common(COMMON)}
    result = []
    for (source, target), line in zip(pairs, links.splitlines(), strict=True):
        found = [(int(link.split("-")[0]), int(link.split("-")[1])) for link in line.split()]
        uses = [Counter(ends) for ends in zip(*found, strict=True)]
        plain = [
            (i, j) for i, j in found if source[i].isalpha() and target[j].isalpha() and uses[0][i] == uses[1][j] == 1
        ]
        result.append((source, target, [(i, j) for i, j in plain if source[i].lower() not in common]))
    return result


def generate(bench: Bench, count: int) -> Path:
    """Real news pairs, in which words are replaced on both sides from a dictionary, by Zipf's law.

    The dictionary has the real pairs of words first, and then made-up ones. So the vocabulary and the number of
    different phrases go on growing, as in real text.
    """
    prefix = bench.work / f"generated-{count}"
    if Path(f"{prefix}.de").exists():
        return prefix
    random = Random(1)
    known = templates(bench)
    real = Counter((source[i], target[j]) for source, target, places in known for i, j in places).most_common()
    entries = [pair for pair, _ in real]
    while len(entries) < ENTRIES:
        sides = random.choice(real)[0]
        source_word, target_word = (word[:3] + "".join(random.choices(SYLLABLES, k=2)) + word[-2:] for word in sides)
        entries.append((source_word, target_word))
    weights = list(accumulate((rank + 50) ** -1.2 for rank in range(ENTRIES)))
    with open(f"{prefix}.en", "w") as english, open(f"{prefix}.de", "w") as german:
        for _ in range(count):
            source, target, places = random.choice(known)
            source, target = source.copy(), target.copy()
            for i, j in places:
                if random.random() > KEPT:
                    ((source[i], target[j]),) = random.choices(entries, cum_weights=weights)
            for words, file in ((source, english), (target, german)):
                file.write(" ".join(words).replace(" ,", ",").replace(" .", ".") + "\n")
    return prefix


def memory_of(process: int) -> dict[str, float]:
    """In GB."""
    status = Path(f"/proc/{process}/status").read_text()
    return {name: int(size) * 1024 / 1e9 for name, size in re.findall(r"(\w+):\s+(\d+) kB", status)}


def train(bench: Bench, count: int) -> None:
    """Reads the memory at the last check but one, while both programs still run."""
    corpus, what = generate(bench, count), f"{count:,} pairs"
    options = ["--engine", "neural", "--preset", "tiny", "--updates", 200, "--dev", bench.dev("en-de-news", 100)]
    words = [bench.programs / "termwise", "train", corpus, *EN_DE, *options, "--out", bench.work / "large-model"]
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr
        for line in process.stderr:
            if stage := re.fullmatch(r"([a-z ]+?) +([\d.]+) s\n", line):
                row(f"{what}: {stage[1]}", "Termwise", f"{stage[2]} s")
            if "update 190:" in line:
                trainer = int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
                own, other = memory_of(process.pid), memory_of(trainer)
                ids = os.path.getsize(bench.work / "large-model.termwise-partial" / "train.ids") / 1e9
    if process.returncode:
        raise SystemExit(f"training on {corpus} failed")
    row(f"{what}: all of train", "Termwise", f"{time.perf_counter() - start:.0f} s, at most {own['VmHWM']:.1f} GB")
    row(
        f"{what}: while it learns",
        "Termwise",
        f"{own['RssAnon'] + other['RssAnon']:.2f} GB, beside {ids:.2f} GB mapped",
    )


def large_corpus_tenth(bench: Bench) -> None:
    train(bench, PAIRS // 10)


def large_corpus(bench: Bench) -> None:
    train(bench, PAIRS)
