"""GIZA++'s Model 4, with the settings that Moses gives it."""

import re
from pathlib import Path

from harness import on_path, read_lines, run, write_lines

SETTINGS = "-m1 5 -m2 0 -mh 5 -m3 3 -m4 3 -model4smoothfactor 0.4 -nsmooth 4 -p0 0.999 -nodumps 1 -onlyaldumps 1"


def available() -> bool:
    return on_path("GIZA++", "mkcls", "snt2cooc.out", "atools")


def numbered(lines: list[str], vocabulary: Path) -> list[str]:
    ids: dict[str, int] = {}
    result = [" ".join(str(ids.setdefault(word, len(ids) + 2)) for word in line.split()) for line in lines]
    write_lines(vocabulary, (f"{number} {word} 1" for word, number in ids.items()))
    return result


def read_links(path: Path, reverse: bool) -> list[str]:
    """Every third line lists each state word with the positions of its outputs, the empty word first."""
    lines = []
    for line in read_lines(path)[2::3]:
        cepts = re.findall(r"\(\{([\d ]*)\}\)", line)[1:]
        links = [(i, int(j) - 1) for i, cept in enumerate(cepts) for j in cept.split()]
        lines.append(" ".join(f"{j}-{i}" if reverse else f"{i}-{j}" for i, j in links))
    return lines


def align(sides: list[list[str]], outputs: list[Path], folder: Path) -> float:
    """Writes the links of the two directions, and returns the CPU time, word classes included."""
    vocabularies = [folder / "source.vcb", folder / "target.vcb"]
    cpu = 0.0
    ids = []
    for lines, vocabulary in zip(sides, vocabularies, strict=True):
        ids.append(numbered([line.lower() for line in lines], vocabulary))
        text = write_lines(folder / "text", (line.lower() for line in lines))
        cpu += run("mkcls", "-c50", "-n2", f"-p{text}", f"-V{vocabulary}.classes", "opt").cpu
    for first, output in enumerate(outputs):
        states, words = vocabularies[first], vocabularies[1 - first]
        corpus = write_lines(folder / "snt", (f"1\n{s}\n{t}" for s, t in zip(ids[first], ids[1 - first], strict=True)))
        cpu += run("snt2cooc.out", states, words, corpus, stdout=folder / "cooc").cpu
        files = ["-s", states, "-t", words, "-c", corpus, "-CoocurrenceFile", folder / "cooc", "-o", folder / "giza"]
        cpu += run("GIZA++", *files, *SETTINGS.split()).cpu
        write_lines(output, read_links(folder / "giza.A3.final", reverse=first == 1))
    return cpu
