"""Translating a file, and reading the result with tools that share no code with Termwise."""

import json
import subprocess

import html5lib
from markdown_it import MarkdownIt

from conftest import termwise, write

# It holds what each format's syntax uses.
AWKWARD = 'R&D <b> "50%" it\'s {x} *a*_ \\ ]]>'


def translated(model, path, *options, glossary=(("pump", "Luftpumpe"),)):
    """The path of the translation, and the report's records."""
    terms = write(path.with_name("terms.csv"), ['{},"{}"'.format(a, b.replace('"', '""')) for a, b in glossary])
    output, report = path.with_name(f"out-{path.name}"), path.with_name("report.jsonl")
    termwise("translate", path, "--model", model, "--glossary", terms, "-o", output, "--report", report, *options)
    return output, [json.loads(line) for line in report.read_text().splitlines()]


def translated_text(model, tmp_path, name, text, *options, **keywords):
    (tmp_path / name).write_bytes(text.encode())
    return translated(model, tmp_path / name, *options, **keywords)[0].read_bytes().decode()


def html_tree(text):
    return html5lib.parse(text, namespaceHTMLElements=False)


def markdown_tree(text):
    return html_tree(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def assert_same_structure(before, after):
    """Each element is there again, and each pair in its own parent. Other elements go with the words."""

    def identity(element):
        return str(element.tag), sorted((k, v) for k, v in element.attrib.items() if k not in ("alt", "title"))

    def pairs(element):
        inner = [
            child for child in element if child.tag in ("b", "span", "em", "strong", "s") or child.get("href") == "u"
        ]
        return identity(element), sorted(map(pairs, inner))

    assert sorted(map(identity, before.iter())) == sorted(map(identity, after.iter()))
    blocks = [[e for e in tree.iter() if e.tag in ("li", "p", "h1", "td")] for tree in (before, after)]
    assert list(map(pairs, blocks[0])) == list(map(pairs, blocks[1]))


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def msgfmt(path):
    done = subprocess.run(["msgfmt", "-c", "--use-fuzzy", "-o", "/dev/null", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
