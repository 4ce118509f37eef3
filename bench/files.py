"""Translators' files: the samples' counts, the speed of the readers, and the cost of a large glossary."""

import csv
import itertools
import random
import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import openpyxl
from translate.storage import po, xliff

from harness import EN_DE, Bench, read_lines, row, run, write_lines

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# By a part of the file's name; the first that fits.
PAIRS = {
    "BUGS1221": ("de", "en"),
    "Filter-tags": ("en", "be"),
    "sampleTBX": ("en", "hu"),
    "ltac": ("en", "es"),
    "ko": ("en", "ko"),
    "zh": ("en", "zh"),
    ".tmx": ("en", "fr"),
    "": ("en", "de"),
}
READ_TMX = """import sys
from translate.storage import tmx
with open(sys.argv[2], "w") as out:
    for unit in tmx.tmxfile.parsefile(sys.argv[1]).units:
        out.write(f"{unit.source}\\t{unit.target}\\n")
"""


def count_xml(path: Path, languages: tuple[str, str]) -> int:
    """Pairs of a TMX or TBX file, by ElementTree."""

    def texts(entry: ElementTree.Element, language: str) -> int:
        sections = [
            s for s in entry if len(s) and (s.get(LANGUAGE) or s.get("lang") or "").lower().startswith(language)
        ]
        found = [e for s in sections[:1] for e in s.iter() if e.tag.split("}")[-1] in ("seg", "term")]
        return len({"".join(element.itertext()).strip() for element in found} - {""})

    entries = [e for e in ElementTree.parse(path).iter() if e.tag.split("}")[-1] in ("tu", "termEntry", "conceptEntry")]
    return sum(texts(entry, languages[0]) * texts(entry, languages[1]) for entry in entries)


def count_table(path: Path) -> int:
    if path.suffix == ".xlsx":
        rows = list(openpyxl.load_workbook(path).worksheets[0].values)
    else:
        text = path.read_bytes().decode("utf-16" if "UTF16" in path.name else "utf-8-sig")
        rows = list(csv.reader(text.splitlines(), delimiter="," if path.suffix == ".csv" else "\t"))
    for headings in (("sourceString", "targetString"), ("English_word", "German_word")):
        if headings[0] in rows[0]:
            return sum(all(str(cells[rows[0].index(h)] or "").strip() for h in headings) for cells in rows[1:])
    return sum(len(cells) > 1 for cells in rows)


def count_independently(path: Path, languages: tuple[str, str]) -> int:
    if path.suffix == ".po":
        # translate-toolkit refuses a plural without translations.
        text = path.read_bytes().replace(b'msgid_plural "source4"\n', b'msgstr ""\n')
        return sum(unit.istranslated() for unit in po.pofile.parsestring(text).units)
    if path.suffix == ".xlf":
        units = [unit for unit in xliff.xlifffile.parsefile(str(path)).units if unit.istranslatable()]
        segments = [unit.xmlelement.findall("{*}target//{*}mrk[@mtype='seg']") or [unit.target] for unit in units]
        return sum(
            bool(s.strip() if isinstance(s, str) else s is not None and len(s.xpath("string()")))
            for s in sum(segments, [])
        )
    return count_xml(path, languages) if path.suffix in (".tmx", ".tbx") else count_table(path)


def samples(bench: Bench) -> None:
    for path in sorted((bench.data / "format-samples").glob("*/*")):
        languages = next(pair for part, pair in PAIRS.items() if part in path.name)
        kind = "corpus" if path.suffix in (".tmx", ".xlf", ".po") else "glossary"
        listed = bench.termwise("inspect", kind, path, "--from", languages[0], "--to", languages[1]).output
        row(
            path.name,
            "Termwise; another reader",
            f"{listed.count(chr(10)) - 1}; {count_independently(path, languages)}",
        )


def write_tmx(bench: Bench, megabytes: int) -> Path:
    """Numbered, so that no two units are the same, with the attributes and codes that CAT tools write."""
    sides = [read_lines(bench.data / "en-de-techdocs" / f"train.{language}") for language in ("en", "de")]
    path = bench.work / "large.tmx"
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0"?>\n<tmx version="1.4"><header srclang="en-US"/><body>\n')
        for number, pair in enumerate(itertools.cycle(zip(*sides, strict=True))):
            mark = f'<bpt i="1">&lt;b></bpt>{number}<ept i="1">&lt;/b></ept>' if number % 5 == 0 else number
            file.write(f'<tu tuid="{number}" creationdate="20240102T030405Z"><prop type="x-file">manual.docx</prop>\n')
            for language, text in zip(("en-US", "de-DE"), pair, strict=True):
                file.write(f'  <tuv xml:lang="{language}"><seg>{mark} {escape(text)}</seg></tuv>\n')
            file.write("</tu>\n")
            if number % 1000 == 0 and file.tell() > megabytes * 10**6:
                break
        file.write("</body></tmx>\n")
    return path


def large_tmx(bench: Bench) -> None:
    out = bench.work / "pairs.tsv"
    path = write_tmx(bench, 200)
    for system, done in (
        ("Termwise", bench.termwise("inspect", "corpus", path, *EN_DE, "-o", out)),
        ("translate-toolkit", run(sys.executable, "-c", READ_TMX, path, out)),
    ):
        row("a TMX of 200 MB to a table", system, f"{done.cpu:.1f} s, {done.megabytes:.0f} MB")
    done = bench.termwise("inspect", "corpus", write_tmx(bench, 1000), *EN_DE, "-o", out)
    row("a TMX of 1 GB to a table", "Termwise", f"{done.cpu:.1f} s, {done.megabytes:.0f} MB")
    done = bench.termwise("translate", "--memory", path, *bench.neural_arguments())
    row("the same as a memory", "Termwise", f"{done.cpu:.1f} s, {done.megabytes:.0f} MB")


def large_glossary(bench: Bench) -> None:
    """Its sources are phrases of the corpus's words, so that the matcher finds many beginnings and few terms."""
    chooser = random.Random(1)
    corpus = bench.data / "en-de-news"
    english, german = (
        sorted({word for line in read_lines(corpus / f"train.{side}") for word in line.split() if word.isalpha()})
        for side in ("en", "de")
    )
    entries = (
        " ".join(chooser.choices(english, k=chooser.randint(2, 3))) + "\t" + " ".join(chooser.choices(german, k=2))
        for _ in range(10**6)
    )
    glossary = ["--glossary", write_lines(bench.work / "large.tsv", entries)]
    empty = write_lines(bench.work / "empty", [])
    text = write_lines(bench.work / "text", read_lines(corpus / "test.en")[:500])

    def seconds(*arguments: object) -> float:
        return min(bench.termwise("translate", *arguments, *bench.neural_arguments()).cpu for _ in range(3))

    start, loaded, plain, matched = seconds(empty), seconds(empty, *glossary), seconds(text), seconds(text, *glossary)
    row("loading 1M entries", "Termwise", f"{loaded - start:.2f} s")
    row("500 lines without and with them, less loading", "neural", f"{plain - start:.2f} s, {matched - loaded:.2f} s")
