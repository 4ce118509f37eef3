"""HTML, Markdown and Word files."""

import zipfile
from random import Random

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from conftest import refusal, termwise
from documents import AWKWARD, assert_same_structure, html_tree, markdown_tree, text_of, translated, translated_text

WORDS = ["check", "the pump", "chain", "you", "must", "replace", "is", "new", "and", "(valve)", "4711", "cover."]


@pytest.fixture(params=["model", "untrained"])
def engine(request):
    return request.getfixturevalue(request.param)


def test_tags_follow_their_words(model):
    lines = "You must <b>replace</b> the <i>chain</i>.\nYou must re<b></b>place it, <name>.\n"
    first, second = termwise("translate", "--model", model, stdin=lines).splitlines()
    assert first == "Sie müssen die <i>Kette</i> <b>ersetzen</b>."
    assert "<b></b>" in second and "<name>" in second


def test_only_the_text_of_a_page_changes(model, tmp_path):
    page = """\ufeff<!doctype html>\r
<HTML lang=en><title>Check the pump.</title><script>a<b && f("<p>the pump</p>")</script>\r
<!-- the pump --><P class='x'>You must <a href="?a=1&amp;b=2" title="Check the chain.">replace</a> the pump.\r
<p translate=no>Check the pump. <b translate=yes>Check the chain.</b><p>Check the chain. <code>pump</code>\r
<pre>the pump</pre><img alt='Check the pump.' src=pump.png><q lang=fr>the pump</q>\r
"""
    expected = """\ufeff<!doctype html>\r
<HTML lang=de><title>Prüfen Sie die Luftpumpe.</title><script>a<b && f("<p>the pump</p>")</script>\r
<!-- the pump --><P class='x'>Sie müssen die Luftpumpe <a href="?a=1&amp;b=2" title="Prüfen Sie die Kette.">ersetzen</a>.\r
<p translate=no>Check the pump. <b translate=yes>Prüfen Sie die Kette.</b><p>Prüfen Sie die Kette. <code>pump</code>\r
<pre>the pump</pre><img alt='Prüfen Sie die Luftpumpe.' src=pump.png><q lang=fr>the pump</q>\r
"""  # noqa: E501
    assert translated_text(model, tmp_path, "a.html", page) == expected


def test_a_term_is_found_across_tags(engine, tmp_path):
    page = "<p>Check the brake <b>pad</b> and the p<i>um</i>p.</p>"
    output = translated_text(engine, tmp_path, "a.html", page, glossary=[("brake pad", "Belag"), ("pump", "Gebläse")])
    tree = html_tree(output)
    assert text_of(tree.find(".//b")).startswith("Bel") and text_of(tree.find(".//i")).startswith("Gebläse")


def test_a_page_in_another_encoding_becomes_utf8(model, tmp_path):
    (tmp_path / "a.html").write_bytes("<meta charset=windows-1252><p>€ 5</p>".encode("cp1252"))
    assert translated(model, tmp_path / "a.html")[0].read_text() == "<meta charset=UTF-8><p>€ 5</p>"


def test_a_page_without_an_encoding_reads_alike_in_any(model, tmp_path):
    output = translated_text(model, tmp_path, "a.html", "<!DOCTYPE html><p>Check the chain.")
    assert text_of(html_tree(output.encode())) == "Prüfen Sie die Kette."


def test_a_menu_is_not_a_sentence(model, tmp_path):
    (tmp_path / "a.html").write_text("<a href=a>pump</a> | <a href=b>chain</a> <a href=c>valve</a>")
    assert len(translated(model, tmp_path / "a.html")[1]) == 3


def random_inline(random, marks, atoms, depth=0):
    parts = []
    for _ in range(random.randint(1, 4)):
        roll = random.random()
        if roll < 0.3 and depth < 3 and marks:
            mark = random.choice(marks)
            inner = random_inline(random, [other for other in marks if other != mark], atoms, depth + 1)
            parts.append(mark.format(f"the {inner} chain"))
        else:
            parts.append(random.choice(atoms if roll < 0.45 else WORDS))
    return " ".join(parts)


def test_random_pages_keep_their_structure(engine, tmp_path):
    random = Random(1)
    marks = ["<b>{}</b>", "<a href='u'>{}</a>", "<span class=y>{}</span>"]
    atoms = ["<code>a&lt;b</code>", "<br>", "<img src=i>", "<!-- c -->", "<i class=icon></i>", "&amp;", "\n"]
    page = "".join(f"<li>{random_inline(random, marks, atoms)} the pump</li>\n" for _ in range(100))
    source = html_tree(page)
    output = html_tree(translated_text(engine, tmp_path, "a.html", page, glossary=[("pump", AWKWARD)]))
    for before, after in zip(source.iter("li"), output.iter("li"), strict=True):
        assert "".join(after.itertext()).count(AWKWARD[1:]) == text_of(before).count("pump")
        assert_same_structure(before, after)


def test_only_the_text_of_markdown_changes(model, tmp_path):
    page = """---
title: Check the pump.
---
## Check the pump. {#pump}

> [!NOTE]
> You must __replace__ the [chain].

- [x] Check the chain. `pump`

      Check the pump.

<div translate="no"><div></div>

Check the pump.

</div>

| Check the chain. | `a` |
|:--|--|
| ![Check the pump.](pump.png) | Check the *pump*. |

<div>Check the pump.</div>

[chain]: <https://example.org/the pump>
"""
    expected = """---
title: Check the pump.
---
## Prüfen Sie die Luftpumpe. {#pump}

> [!NOTE]
> Sie müssen die [Kette][chain] __ersetzen__.

- [x] Prüfen Sie die Kette. `pump`

      Check the pump.

<div translate="no"><div></div>

Check the pump.

</div>

| Prüfen Sie die Kette. | `a` |
|:--|--|
| ![Prüfen Sie die Luftpumpe.](pump.png) | Prüfen Sie die *Luftpumpe*. |

<div>Prüfen Sie die Luftpumpe.</div>

[chain]: <https://example.org/the pump>
"""
    assert translated_text(model, tmp_path, "a.md", page) == expected
    assert "title: Check" in translated_text(model, tmp_path, "a.md", page.replace("---\n", "--- \r\n"))


def test_random_markdown_keeps_its_structure(engine, tmp_path):
    random = Random(2)
    marks = ["**{}**", "_{}_", "[{}](u 't')", "~~{}~~"]
    atoms = ["`a*b`", "https://example.org/a_b", "\\*", "&copy;", "1.", "#", "-"]
    frames = ["# Check {}", "> Check {}\n> and the chain", "1. Check {}", "| a |\n|---|\n| Check {} |", "Check {}\n==="]
    page = "\n\n***\n\n".join(
        random.choice(frames).format(random_inline(random, marks, atoms) + " the pump") for _ in range(100)
    )
    output = markdown_tree(translated_text(engine, tmp_path, "a.md", page, glossary=[("pump", AWKWARD)]))
    for before, after in zip(markdown_tree(page).find("body"), output.find("body"), strict=True):
        assert_same_structure(before, after)
        assert text_of(after).count(AWKWARD[1:]) == text_of(before).count("pump")


def add_xml(paragraph, xml):
    paragraph._p.extend(list(parse_xml(f"<w:p {nsdecls('w', 'r')}>{xml}</w:p>")))


def test_a_word_file(model, tmp_path):
    document = docx.Document()
    document.styles.add_style("Source Code", docx.enum.style.WD_STYLE_TYPE.PARAGRAPH)
    document.add_heading("Check the pump.")
    paragraph = document.add_paragraph("You must ")
    paragraph.add_run("rep").bold = True
    paragraph.add_run("lace").bold = True
    add_xml(paragraph, '<w:proofErr w:type="spellStart"/><w:r><w:t xml:space="preserve"> the </w:t></w:r>')
    add_xml(paragraph, '<w:hyperlink w:anchor="a"><w:r><w:t>chain</w:t></w:r></w:hyperlink><w:r><w:t>.</w:t></w:r>')
    document.add_paragraph("Check the pump.", style="Source Code")
    field = "<w:r><w:fldChar w:fldCharType='{}'/></w:r>"
    add_xml(
        document.add_paragraph("Check the pump.\t"),
        f"{field.format('begin')}<w:r><w:instrText>STYLEREF 1</w:instrText></w:r>{field.format('separate')}"
        f"<w:r><w:t>the pump</w:t></w:r>{field.format('end')}",
    )
    document.add_table(1, 1).cell(0, 0).text = "Check the valve."
    document.sections[0].header.paragraphs[0].text = "Check the chain."
    document.add_comment(paragraph.runs[0], text="Check the pump.")
    document.save(tmp_path / "a.docx")

    path, _ = translated(model, tmp_path / "a.docx", glossary=[("pump", "Luftpumpe"), ("valve", AWKWARD)])
    output = docx.Document(path)
    assert [(p.style.name, p.text) for p in output.paragraphs] == [
        ("Heading 1", "Prüfen Sie die Luftpumpe."),
        ("Normal", "Sie müssen die Kette ersetzen."),
        ("Source Code", "Check the pump."),
        ("Normal", "Prüfen Sie die Luftpumpe.\tthe pump"),
    ]
    assert [run.text for run in output.paragraphs[1].runs if run.bold] == ["ersetzen"]
    assert [link.text for link in output.paragraphs[1].hyperlinks] == ["Kette"]
    assert AWKWARD in output.tables[0].cell(0, 0).text
    assert output.sections[0].header.paragraphs[0].text == "Prüfen Sie die Kette."
    assert [comment.text for comment in output.comments] == ["Check the pump."]
    with zipfile.ZipFile(tmp_path / "a.docx") as before, zipfile.ZipFile(path) as after:
        assert before.namelist() == after.namelist()
        assert before.read("word/numbering.xml") == after.read("word/numbering.xml")
        assert b'w:val="de-DE"' in after.read("word/styles.xml")


def test_random_runs_keep_their_formats(engine, tmp_path):
    random = Random(3)
    document = docx.Document()
    for _ in range(60):
        paragraph = document.add_paragraph("Check the pump")
        for _ in range(random.randint(1, 4)):
            run = paragraph.add_run(" " + " ".join(random.choices(WORDS, k=random.randint(2, 4))))
            run.bold, run.italic = random.choice([None, True]), random.choice([None, True])
            if random.random() < 0.2:
                run.add_break()
    document.save(tmp_path / "a.docx")
    output = docx.Document(translated(engine, tmp_path / "a.docx", glossary=[("pump", "Qq")])[0])
    for before, after in zip(document.paragraphs, output.paragraphs, strict=True):
        assert after.text.count("Qq") == before.text.count("pump")
        assert after.text.count("\n") == before.text.count("\n")
        assert {(run.bold, run.italic) for run in after.runs} <= {(run.bold, run.italic) for run in before.runs}


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("a.html", "\n" + "<div>" * 100_000, "a.html:2: elements are nested deeper than the limit of 250"),
        ("a.md", "\n" + ">" * 100_000 + " a", "a.md:2: markup is nested deeper than the limit of 250"),
        ("a.docx", "text", "a.docx: cannot be read as a DOCX document"),
        ("a.pdf", "%PDF", "a.pdf: cannot translate this kind of file"),
    ],
    ids=lambda value: value[:8],
)
def test_bad_files(model, tmp_path, name, contents, message):
    (tmp_path / name).write_text(contents)
    assert message in refusal("translate", tmp_path / name, "--model", model)


def test_an_archive_past_the_limit_is_refused(model, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part in range(9):
            archive.writestr(f"{part}.xml", bytes(60 << 20))
    assert "more than the limit of 512 MiB" in refusal("translate", tmp_path / "a.docx", "--model", model)
