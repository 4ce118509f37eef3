"""Writing lines, pairs and terms in each format that Termwise reads."""

import csv
import json
from collections.abc import Callable
from pathlib import Path
from xml.sax.saxutils import escape

import docx
import openpyxl

Pairs = list[tuple[str, str]]
XLIFF = '<xliff version="1.2"><file source-language="en" target-language="de"><body>\n{}</body></file></xliff>\n'
PO_HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n'


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def emphasised(line: str, start: str, end: str) -> str:
    """With its second word between the marks."""
    first, _, rest = line.partition(" ")
    second, _, rest = rest.partition(" ")
    return f"{first} {start}{second}{end} {rest}" if second.isalpha() else line


def xliff(pairs: Pairs) -> str:
    unit = '<trans-unit id="{}"><source>{}</source><target>{}</target></trans-unit>\n'
    return XLIFF.format("".join(unit.format(i, *map(escape, pair)) for i, pair in enumerate(pairs)))


def po(pairs: Pairs) -> str:
    entry = '\nmsgctxt "{}"\nmsgid {}\nmsgstr {}\n'
    return PO_HEADER + "".join(entry.format(i, *map(quoted, pair)) for i, pair in enumerate(pairs))


def tmx(pairs: Pairs) -> str:
    unit = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="de"><seg>{}</seg></tuv></tu>\n'
    return '<tmx version="1.4"><body>\n' + "".join(unit.format(*map(escape, pair)) for pair in pairs) + "</body></tmx>"


def tbx(pairs: Pairs) -> str:
    side = '<langSet xml:lang="{}"><tig><term>{}</term></tig></langSet>'
    entries = (
        f"<termEntry>{side.format('en', escape(a))}{side.format('de', escape(b))}</termEntry>\n" for a, b in pairs
    )
    return f'<martif type="TBX"><text><body>\n{"".join(entries)}</body></text></martif>'


def html(pairs: Pairs) -> str:
    paragraphs = (f"<p>{emphasised(escape(line), '<b>', '</b>')}</p>\n" for line, _ in pairs)
    return f'<!DOCTYPE html>\n<html lang="en"><meta charset="utf-8">\n{"".join(paragraphs)}</html>\n'


def android(pairs: Pairs) -> str:
    strings = (f'<string name="s{i}">{escape(quoted(line))}</string>\n' for i, (line, _) in enumerate(pairs))
    return f"<resources>\n{''.join(strings)}</resources>\n"


TEXTS: dict[str, Callable[[Pairs], str]] = {
    ".txt": lambda pairs: "".join(f"{line}\n" for line, _ in pairs),
    ".md": lambda pairs: "".join(emphasised(line, "**", "**") + "\n\n" for line, _ in pairs),
    ".json": lambda pairs: json.dumps({f"s{i}": line for i, (line, _) in enumerate(pairs)}, indent=1),
    ".html": html,
    ".xml": android,
    ".xlf": xliff,
    ".po": po,
    ".tmx": tmx,
    ".tbx": tbx,
}


def write_as(path: Path, pairs: Pairs) -> Path:
    """In the format of its name. One that holds a single language gets the sources."""
    if path.suffix == ".docx":
        document = docx.Document()
        last = document.add_paragraph()
        for line, _ in pairs:
            paragraph = last.insert_paragraph_before()
            for i, part in enumerate(emphasised(line, "\0", "\0").split("\0")):
                paragraph.add_run(part).bold = i == 1 or None
        document.save(str(path))
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for pair in [("en", "de"), *pairs]:
            sheet.append(pair)
        book.save(path)
    elif path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([("en", "de"), *pairs])
    else:
        path.write_text(TEXTS[path.suffix](pairs))
    return path
