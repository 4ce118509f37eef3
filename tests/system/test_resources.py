"""Corpora, glossaries and memories, in the files that translators keep them in."""

import csv
import gzip
import io
import json
from random import Random
from xml.sax.saxutils import escape

import openpyxl
import pytest
from translate.storage import po, tbx, tmx, xliff, xliff2

from conftest import EN_DE, MEMORY, attempt, contents, refusal, termwise, write
from documents import html_tree, text_of, translated


def listed(kind, *arguments, languages=EN_DE):
    """The rows of `inspect`, without empty cells at their ends."""
    rows = list(csv.reader(io.StringIO(termwise("inspect", kind, *arguments, *languages)), delimiter="\t"))[1:]
    return [tuple("\t".join(row).rstrip("\t").split("\t")) for row in rows]


def tmx_of(*units):
    body = "".join(
        "<tu>" + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in unit.items()) + "</tu>\n"
        for unit in units
    )
    return f'<?xml version="1.0"?>\n<tmx version="1.4"><header/><body>\n{body}</body></tmx>'


def random_pairs(seed):
    random = Random(seed)
    letters = ["a", "b", "ä", "文", " x", "&y", "<z", '"', "'", "\\", "%", "]]>", "📦"]
    return [tuple(f"{side}{n}" + "".join(random.choices(letters, k=30)) for side in "st") for n in range(50)]


@pytest.mark.parametrize("name", ["a.tmx", "a.xlf", "a2.xlf", "a.po", "a.tbx"])
def test_what_translate_toolkit_writes_is_read_back(tmp_path, name):
    pairs = random_pairs(name)
    stores = {"a.tmx": tmx.tmxfile, "a.xlf": xliff.xlifffile, "a2.xlf": xliff2.Xliff2File, "a.po": po.pofile}
    store = stores.get(name, tbx.tbxfile)()
    store.setsourcelanguage("en")
    store.settargetlanguage("de")
    for source, target in pairs:
        if name == "a.tmx":
            store.addtranslation(source, "EN-us", target, "de_DE")
        else:
            store.addsourceunit(source).target = target
    store.savefile(str(tmp_path / name))
    kind = "glossary" if name == "a.tbx" else "corpus"
    assert listed(kind, tmp_path / name) == pairs
    assert listed(kind, tmp_path / name, languages=["--from", "de", "--to", "en"]) == [pair[::-1] for pair in pairs]


def test_a_tmx_trains_the_same_model_as_its_text(model, pairs, tmp_path):
    bold = '<bpt i="1">&lt;b></bpt>{}<ept i="1">&lt;/b></ept><ph>&lt;img alt="<sub>no</sub>"></ph>'
    units = [{"fr": "non", "DE": bold.format(escape(target)), "en-GB": escape(source)} for source, target in pairs]
    (tmp_path / "a.tmx.gz").write_bytes(gzip.compress(tmx_of(*units, {"en": "alone"}).encode("utf-16")))
    done = attempt("train", tmp_path / "a.tmx.gz", *EN_DE, "--out", tmp_path / "model")
    assert f"read {len(pairs)} pairs; left out 0 fuzzy and 1 empty" in done.stderr.decode()
    assert contents(tmp_path / "model") == contents(model)


def test_the_nearest_language_is_chosen(tmp_path):
    path = write(tmp_path / "a.tmx", [tmx_of({"en-GB": "a", "en-US": "b", "zh-TW": "c", "zh_CN": "d"})])
    for source, target, pair in [("en", "zh-Hans", "bd"), ("en-GB", "zh-Hant", "ac"), ("en-US", "en-GB", "ba")]:
        assert listed("corpus", path, languages=["--from", source, "--to", target]) == [tuple(pair)]
    assert "a.tmx:3: the file has no text in both en and de (it has en-GB, en-US, zh-TW, zh_CN)" in refusal(
        "align", path, *EN_DE
    )


def test_fuzzy_and_empty_entries_are_counted(tmp_path):
    entries = """msgid ""
msgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"

#, fuzzy
msgid "a"
msgstr "b"

msgid "c"
msgstr ""

msgid "door"
msgid_plural "doors"
msgstr[0] "Tür"
msgstr[1] "Türen"
"""
    (tmp_path / "a.po").write_bytes(entries.encode("latin-1"))
    assert listed("corpus", tmp_path / "a.po") == [("door", "Tür"), ("doors", "Türen")]
    assert b"read 2 pairs; left out 1 fuzzy and 1 empty" in attempt("align", tmp_path / "a.po", *EN_DE).stderr


def test_xml_loads_nothing_and_expands_little(tmp_path):
    secret = write(tmp_path / "secret", ["hidden"])
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    for declarations, text, message in [
        (f'<!ENTITY e SYSTEM "{secret}">', "&e;", "a.tmx:3: &e; is not defined in the file"),
        (f'<!ENTITY e0 "ha">{laughs}', "&e12;", "a.tmx:3: entities expand to more than the limit"),
        ("", "<hi>" * 10_000, "a.tmx:3: elements are nested deeper than the limit of 250"),
    ]:
        xml = tmx_of({"en": text, "de": "b"}).replace("<tmx", f"<!DOCTYPE tmx [{declarations}]><tmx")
        assert message in refusal("inspect", "corpus", write(tmp_path / "a.tmx", [xml]), *EN_DE)


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["How to use this", "glossary"])
    for title, rows in {
        "Parts": [["Our terms"], [], ["No.", "German_descr", "German_word", "English (US)", "exact"],
                  [1, "x", " Pumpe ", "pump", True], [2, "x", "Gebläse"], [3, "x", None, "nut"]],
        "More": [["en", "de"], ["=1+1", "zwei"], [404, "Fehler"]],
        "Old": [["en", "de"], ["pump", "Alt"]],
    }.items():  # fmt: skip
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book["Parts"].merge_cells("D4:D5")
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    terms = [("pump", "Pumpe", "", "", "", "true"), ("pump", "Gebläse"), ("404", "Fehler")]
    assert listed("glossary", tmp_path / "a.xlsx") == terms


def test_another_encoding_must_be_named(tmp_path):
    (tmp_path / "a.csv").write_bytes("en;de\ndoor;Tür\n".encode("cp1252"))
    assert "a.csv:2: invalid UTF-8" in (message := refusal("inspect", "glossary", tmp_path / "a.csv", *EN_DE))
    assert "--encoding" in message
    assert listed("glossary", tmp_path / "a.csv", "--encoding", "cp1252") == [("door", "Tür")]


@pytest.mark.parametrize(
    "rows",
    [
        ["fr,es", "a,b"],
        ["1,pump,Pumpe", "2,nut,Mutter"],
        ["ID,Term,Translation", "a,b,c"],
        ["en,de (old),de (new)"],
        ["Pumpe,pump", "Tür,door", "Kette,chain"],
    ],
)
def test_an_ambiguous_table_names_the_option(tmp_path, rows):
    assert "--target-column" in refusal("inspect", "glossary", write(tmp_path / "a.csv", rows), *EN_DE)


def test_statuses(model, tmp_path):
    def term(text, status):
        note = f'<termNote type="administrativeStatus">{status}Term-admn-sts</termNote>'
        return f"<termSec><term>{text}</term>{note}</termSec>"

    concepts = {
        "pump": term("Pumpe", "admitted") + term("Luftpumpe", "preferred") + term("Ding", "superseded"),
        "chain": term("Kette", "deprecated"),
    }
    entries = "".join(
        f'<conceptEntry><langSec xml:lang="en">{term(source, "admitted")}</langSec>'
        f'<langSec xml:lang="de">{targets}</langSec></conceptEntry>'
        for source, targets in concepts.items()
    )
    glossary = ["--glossary", write(tmp_path / "a.tbx", [f"<tbx><text><body>{entries}</body></text></tbx>"])]
    done = attempt(
        "translate", "--model", model, *glossary, "--report", tmp_path / "r", stdin="Check the pump. Check the chain."
    )
    assert done.stdout.decode() == "Prüfen Sie die Luftpumpe. Prüfen Sie die Kette.\n"
    assert b"holds 1 forbidden terms" in done.stderr
    assert json.loads((tmp_path / "r").read_text())["forbidden"] == [
        {"source": "chain", "target": "Kette", "output": "Kette"}
    ]

    units = [{"en": "the pumps", "de": "die Pumpen"}, {"en": "the <hi>pump</hi>", "de": "das Ding"}]
    checked = ["score", write(tmp_path / "a.tmx", [tmx_of(*units)]), *EN_DE, *glossary]
    assert termwise(*checked).splitlines()[:3] == [
        f'{tmp_path}/a.tmx:4: "pump" is not translated as "Luftpumpe"',
        f'{tmp_path}/a.tmx:4: "Ding" is forbidden',
        "term success = 50.00% by phrase (1/2), 50.00% by sentence (1/2)",
    ]
    assert [problem["kind"] for problem in json.loads(termwise(*checked, "--json"))["problems"]] == [
        "missing",
        "forbidden",
    ]


def test_precedence_and_conflicts(model, tmp_path):
    first = write(tmp_path / "a.csv", ["en,de,status", "pump,Erste,", "chain,Kette,forbidden", "valve,Hahn,"])
    second = write(tmp_path / "b.tsv", ["Pump\tZweite", "chain\tKette", "chain\tGlied", "valve\tHahn"])
    options = ["--glossary", first, "--glossary", second, "--keep", write(tmp_path / "keep", ["Tyre Pro", "", "Valve"])]
    done = attempt("translate", "--model", model, *options, stdin="the pump, the chain, the valve and the Tyre Pro")
    assert all(word in done.stdout.decode() for word in ("Erste", "Glied", "Hahn", "Tyre Pro"))
    assert done.stderr.decode().replace(f"{tmp_path}/", "").splitlines() == [
        'termwise: b.tsv:1: "Pump" as "Zweite" gives way to "pump" as "Erste" (a.csv:2)',
        'termwise: b.tsv:2: "chain" as "Kette" gives way to "chain" never as "Kette" (a.csv:3)',
    ]


def test_the_memory_yields_to_the_glossary(model, tmp_path):
    memory = tmx_of(
        {"en": "Check the chain.", "de": "Alt!"},
        {"en": "Check the chain.", "de": "kette prüfen!"},
        {"en": "Check the pump.", "de": "Pumpe prüfen!"},
        {"en": "Check the {0}.", "de": "Prüfen!"},
        {"en": 'A <hi x="1">new</hi> <hi x="2">pump</hi>.', "de": '<hi x="2">Luftpumpe</hi>, <hi x="1">neu</hi>!'},
    )
    options = ["--memory", write(tmp_path / "a.tmx", [memory])]
    lines = [" Check the chain.", "Check the pump.", "Check the {0}.", "Check the chain. Check the tyre.", "Check it."]
    path, report = translated(model, write(tmp_path / "a.txt", lines), *options)
    output = path.read_text().splitlines()
    assert output[:2] == [" kette prüfen!", "Prüfen Sie die Luftpumpe."]
    assert "{0}" in output[2] and output[3].startswith("kette prüfen! Prüfen Sie")
    assert [record.get("memory") for record in report] == ["used", "overruled", "overruled", "partly", None]

    path, report = translated(model, write(tmp_path / "a.html", ["<p>A <i>new</i> <b>pump</b>.</p>"]), *options)
    assert path.read_text() == "<p><b>Luftpumpe</b>, <i>neu</i>!</p>\n"
    assert report[0]["terms"][0]["output"] == "Luftpumpe"


def test_the_report_page(model, tmp_path):
    glossary = write(tmp_path / "g.tsv", ['pump\t<script>"x"</script>', "chain\tKette"])
    options = ["--glossary", glossary, "--report", tmp_path / "r.html"]
    termwise("translate", "--model", model, *options, stdin="Check the <b>pump</b>.\n\nCheck the chain <img src=x>.\n")
    page = html_tree((tmp_path / "r.html").read_text())
    assert page.find(".//script") is None and page.find(".//img") is None
    assert [[(mark.get("class"), mark.text) for mark in cell] for cell in page.iter("td")] == [
        [("forced", "pump")],
        [("forced", '<script>"x"</script>')],
        [("model", "chain")],
        [("model", "Kette")],
    ]
    assert "1 used unaided, 1 forced" in text_of(page.find(".//header"))


def test_a_folder(model, tmp_path):
    source, target = tmp_path / "en", tmp_path / "de"
    (source / "deep" / ".git").mkdir(parents=True)
    files = {"a.md": "# {}\n", "deep/b.txt": "{}\n", "deep/c.json": '["{}"]', "deep/bad.po": "{}", "pump.css": "{}"}
    for name, frame in files.items():
        (source / name).write_text(frame.format("Check the pump."))
    (source / "link.txt").symlink_to(MEMORY)
    done = attempt("translate", source, "-o", target, "--model", model, "--report", tmp_path / "r")
    assert done.returncode == 1
    assert b"bad.po:1: bad PO" in done.stderr and b"translated 3 files and copied 1; 1 could not" in done.stderr
    expected = {name: frame.format("Prüfen Sie die Pumpe.") for name, frame in list(files.items())[:3]}
    written = {str(path.relative_to(target)): path.read_text() for path in target.rglob("*") if path.is_file()}
    assert written == {**expected, "pump.css": "Check the pump."}
    assert [json.loads(line)["file"] for line in (tmp_path / "r").read_text().splitlines()] == list(expected)
    assert "overlap" in refusal("translate", source, "-o", source / "de", "--model", model, status=2)
    assert "would replace" in refusal("translate", source / "a.md", "-o", source / "a.md", "--model", model, status=2)
