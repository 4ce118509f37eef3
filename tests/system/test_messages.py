"""XLIFF, PO, Android and JSON files."""

import json
from random import Random
from xml.etree import ElementTree

import pytest
from translate.storage import aresource, po, xliff, xliff2

from conftest import refusal
from documents import AWKWARD, msgfmt, translated, translated_text

HEADER = 'msgid ""\nmsgstr ""\n"Language: {}\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'


def xliff1(units, languages='source-language="en-US"'):
    return (
        '<?xml version="1.0"?>\n<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        f'<file original="a" datatype="x" {languages}><body>\n{units}</body></file></xliff>\n'
    )


def test_only_the_open_units_of_xliff_change(model, tmp_path):
    units = """<trans-unit id='1' approved="yes">
  <source>You must <g id="1">replace</g> the pump.</source>{}
  <note>Check the pump.</note>
</trans-unit>
<trans-unit id="2"><source>Check the pump.</source><target>Fertig</target></trans-unit>
<trans-unit id="3"><source>Check it.</source><target state="needs-review-translation">Entwurf</target></trans-unit>
<group translate="no"><trans-unit id="4"><source>Check the pump.</source></trans-unit></group>
<trans-unit id="5"><source>A. B.</source>
<seg-source><mrk mtype="seg" mid="1">A.</mrk> <mrk mtype="seg" mid="2">Check the chain.</mrk></seg-source>
<target{}><mrk mtype="seg" mid="1">Fertig</mrk> <mrk mtype="seg" mid="2"{}</target></trans-unit>
"""
    state = ' state="needs-review-translation" state-qualifier="leveraged-mt"'
    target = f'\n  <target{state}>Sie müssen die Luftpumpe <g id="1">ersetzen</g>.</target>'
    expected = units.format(target, state, ">Prüfen Sie die Kette.</mrk>").replace('approved="yes"', 'approved="no"')
    source = xliff1(units.format("", "", "/>"))
    output = translated_text(model, tmp_path, "a.xlf", source)
    assert output == xliff1(expected, 'source-language="en-US" target-language="de"')
    assert xliff.xlifffile.parsestring(output.encode()).units[0].isfuzzy()
    assert translated_text(model, tmp_path, "b.xlf", output) == output
    assert "Entwurf" not in translated_text(model, tmp_path, "c.xlf", source, "--redo-drafts")


def test_what_a_cat_tool_has_locked_stays(model, tmp_path):
    marks = '<mrk mtype="seg" mid="1_x0020_a">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    units = f"""<trans-unit id="1" xmlns:mq="MQXliff" mq:locked="locked"><source>Check the pump.</source></trans-unit>
<trans-unit id="2" xmlns:sdl="sdl"><source>Check the pump. Check the chain.</source>
<seg-source>{marks.format("Check the pump.", "Check the chain.")}</seg-source><target>{marks.format("", "")}</target>
<sdl:seg-defs><sdl:seg id="1 a" locked="true"/><sdl:seg id="2" locked="false"/></sdl:seg-defs></trans-unit>"""
    output = translated_text(model, tmp_path, "a.sdlxliff", xliff1(units))
    assert marks.format("", "Prüfen Sie die Kette.") in output and output.count("<target") == 1


def test_xliff_2(model, tmp_path):
    source = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="en">
<file id="f"><unit id="u">
<segment><source>You must <sc id="1"/>replace<ec startRef="1"/> the <pc id="2">chain</pc>.</source></segment>
<segment state="final"><source>Check the pump.</source><target>Fertig</target></segment>
<segment><source>Check the pump and <mrk id="m" translate="no">the pump</mrk>.</source></segment>
</unit></file></xliff>"""
    output = translated_text(model, tmp_path, "a.xliff", source, glossary=[("pump", AWKWARD)])
    assert 'trgLang="de"' in output
    assert '<target>Sie müssen die <pc id="2">Kette</pc> <sc id="1"/>ersetzen<ec startRef="1"/>.</target>' in output
    units = xliff2.Xliff2File.parsestring(output.encode()).units
    assert [unit.isfuzzy() for unit in units] == [True, False, True]
    assert AWKWARD in units[2].target and "the pump" in units[2].target


def test_random_xliff_keeps_its_codes(model, tmp_path):
    random = Random(4)
    ids = iter(range(10**6))

    def content(depth):
        choices = [
            lambda: random.choice(["you must", "replace", "the pump", "chain.", "&amp;", "\n"]),
            lambda: random.choice(["check", "the valve"]),
            lambda: f'<x id="{next(ids)}"/>',
            lambda: f'<ph id="{next(ids)}">&lt;br></ph>',
            lambda: f'<g id="{next(ids)}">{content(depth + 1)}</g>',
            lambda: '<bpt id="{0}">[</bpt>{1}<ept id="{0}">]</ept>'.format(next(ids), content(depth + 1)),
        ]
        return random.choice(["", " "]).join(random.choice(choices[: 6 if depth < 3 else 4])() for _ in range(3))

    units = "".join(f'<trans-unit id="{i}"><source>{content(0)}</source></trans-unit>\n' for i in range(200))
    for source, target in ElementTree.fromstring(translated_text(model, tmp_path, "a.xlf", xliff1(units)))[0][0]:
        codes = [[(code.tag[-3:], code.get("id")) for code in side.iter()][1:] for side in (source, target)]
        assert sorted(codes[0]) == sorted(codes[1])
        assert all(codes[1].index(("bpt", n)) < at for at, (tag, n) in enumerate(codes[1]) if tag == "ept")


def test_only_the_empty_entries_of_po_change(model, tmp_path):
    entries = """# Check the pump.
#: a.c:1
{}msgctxt "menu"
msgid "Check the &pump.\\n"
msgstr "{}"

msgid "Check the chain."
msgstr "Fertig"

#, fuzzy
msgid "Check the valve."
msgstr "Entwurf"

#: a.rst:1
msgid "check(pump)\\nexit()"
msgstr ""

#~ msgid "Check the tyre."
#~ msgstr ""
"""
    output = translated_text(model, tmp_path, "a.po", HEADER.format("de_DE") + entries.format("", ""))
    assert output == HEADER.format("de_DE") + entries.format("#, fuzzy\n", "&Prüfen Sie die Luftpumpe.\\n")


def test_a_template_becomes_a_valid_catalogue(model, tmp_path):
    random = Random(5)
    words = ["check", "the pump", "chain", "you must", '\\"', "\\\\", "\\n", "\\t", "and the valve is new"]
    entries = [HEADER.format("").replace("UTF-8", "CHARSET")]
    for number in range(200):
        kind, directives = random.choice([("c", ["%s", "%5.2f", "%%"]), ("python-brace", ["{a}", "{b:>3}"])])
        text = " ".join(random.choices(words + directives, k=random.randint(1, 30))) + random.choice(["", "\\n"])
        count = "%d" if kind == "c" else "{n}"
        plural = f'msgid "{count} pump {text}"\nmsgid_plural "{count} pumps {text}"\nmsgstr[0] ""\nmsgstr[1] ""'
        body = plural if number % 3 == 0 else f'msgid "pump {text}"\nmsgstr ""'
        entries.append(f'#, {kind}-format\nmsgctxt "{number}"\n{body}\n\n')
    (tmp_path / "a.pot").write_text("".join(entries))
    path, _ = translated(model, tmp_path / "a.pot", glossary=[("pump", AWKWARD)])
    msgfmt(path)
    catalogue = po.pofile.parsestring(path.read_bytes())
    assert catalogue.parseheader()["Plural-Forms"] == "nplurals=2; plural=(n != 1);"
    for unit in catalogue.units[1:]:
        doubled = AWKWARD.replace("%", "%%") if unit.hastypecomment("c-format") else AWKWARD.replace("{x}", "{{x}}")
        assert unit.isfuzzy() and doubled in str(unit.target)


def test_android_strings(model, tmp_path):
    resources = """<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <!-- Check the pump. -->
    <string name="pump">{}</string>
    <string name="b" translatable="false">Check the pump.</string>
    <string name="c">@string/pump</string>
    <color name="d">the pump</color>
    <string-array name="e"><item>{}</item></string-array>
</resources>"""
    source = resources.format("You must <b>replace</b> the\n  pump.", "<![CDATA[Check the <u>chain</u>.]]>")
    expected = resources.format("Sie müssen die Luftpumpe <b>ersetzen</b>.", "<![CDATA[Prüfen Sie die <u>Kette</u>.]]>")
    assert translated_text(model, tmp_path, "strings.xml", source) == expected

    source = """<resources><string name="a">"Check the pump: "</string>
<plurals name="p"><item quantity="other">%d pumps</item></plurals></resources>"""
    output = translated_text(model, tmp_path, "strings.xml", source, glossary=[("pump", AWKWARD)])
    string, plural = aresource.AndroidResourceFile.parsestring(output.encode()).units
    assert string.target.endswith(f"{AWKWARD}: ")
    assert [item.get("quantity") for item in plural.xmlelement] == ["one", "other"]
    assert all(item.text.count("%d") == 1 and "50%%" in item.text for item in plural.xmlelement)


def test_json_messages(model, tmp_path):
    messages = (
        '{{ "the pump":{{"a":  ["{}", 1.50, null]}}, // the pump\n "@a": {{"description": "the pump"}}, "b": "{}"}}'
    )
    plural = "Check {n, plural, one {the pump} other {the chain}}."
    output = translated_text(model, tmp_path, "a.json", messages.format("Check the pump.", plural))
    expected = "{n, plural, one {Prüfen Sie die Luftpumpe.} other {Prüfen Sie die Kette.}}"
    assert output == messages.format("Prüfen Sie die Luftpumpe.", expected)

    source = json.dumps(
        {
            "a": {
                "message": "Check the pump at $1. <code>the pump</code> <b translate=no>the pump</b>",
                "description": "the pump",
            }
        }
    )
    entry = json.loads(translated_text(model, tmp_path, "messages.json", source, glossary=[("pump", AWKWARD)]))["a"]
    assert AWKWARD in entry["message"] and "$1" in entry["message"] and entry["description"] == "the pump"
    assert "<code>the pump</code>" in entry["message"] and "<b translate=no>the pump</b>" in entry["message"]


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.xlf", xliff1("<trans-unit>\n<source>a</target>"), "a.xlf:5: bad XML: Opening and ending tag mismatch"),
        ("a.xlf", xliff1("", 'source-language="fr"'), "a.xlf:3: the file's source language is fr"),
        ("a.xlf", xliff1("<trans-unit><seg-source/></trans-unit>"), "a.xlf:4: the trans-unit has no source"),
        ("a.xlf", xliff1("<undeclared:a/>") + "<xliff/>", "a.xlf:5: bad XML: Extra content"),
        ("a.po", HEADER.format("fr") + 'msgid "a"\nmsgstr "b"', "a.po:1: the file's target language is fr"),
        ("a.po", 'msgid "a"\nmsgstr "b\n', "a.po:2: bad PO: a string lacks its closing quote"),
        ("a.po", 'msgid "a"\n<<<<<<< HEAD\n', "a.po:2: bad PO: expected msgstr, found: <<<<<<< HEAD"),
        ("a.json", '{"a": "b",\n}', "a.json:2: bad JSON: unexpected '}'"),
        ("a.json", "[" * 100_000, "a.json:1: values are nested deeper than the limit of 250"),
        ("a.xml", "<project/>", "cannot translate this kind of file"),
    ],
    ids=lambda value: value[:8],
)
def test_bad_files_overwrite_nothing(model, tmp_path, name, contents, message):
    (tmp_path / name).write_text(contents)
    (tmp_path / "out").write_text("old")
    assert message in refusal("translate", tmp_path / name, "--model", model, "-o", tmp_path / "out")
    assert (tmp_path / "out").read_text() == "old"
