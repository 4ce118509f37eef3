"""Input just past each limit in the manual is refused, in little memory and processor time."""

import gzip
import resource
import zipfile

import pytest

from conftest import EN_DE, IS_SANITIZED, refusal, write

MIB = 1 << 20
TRANSLATE = "translate FILE --model MODEL"
GLOSSARY = "translate --model MODEL --glossary FILE"
CORPUS = "inspect corpus FILE --from en --to de"
DECODE = "cdec decode --weights weights"
TERMS = "".join(f"<tig><term>a{i}</term></tig>" for i in range(101))
ENTITIES = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))


def text(make):
    return lambda path: path.write_text(make())


def sparse(size):
    def make(path):
        with path.open("w") as file:
            file.write("en\tde\n" * 20000)
            file.truncate(size)

    return make


def packed(megabytes):
    return lambda path: path.write_bytes(gzip.compress(b"a\tb\n" * (MIB // 4)) * megabytes)


def archive(members, megabytes):
    def make(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
            for member in range(members):
                file.writestr(f"word/{member}.xml", bytes(megabytes * MIB))

    return make


# The file's name and contents, the command, and the end of the limit's description.
LIMITS = {
    "line": ("a.txt", text(lambda: "a " * (8 * MIB + 1)), TRANSLATE, "16 MiB"),
    "paragraph": ("a.html", text(lambda: "<p>" + "word\n" * 4 * MIB), TRANSLATE, "16 MiB"),
    "document": ("a.md", sparse(256 * MIB + 1), TRANSLATE, "256 MiB"),
    "packed document": ("a.md.gz", packed(2000), TRANSLATE, "256 MiB"),
    "segments": ("a.json", text(lambda: "[" + '"pump",' * 10**6 + '"a"]'), TRANSLATE, "1000000 segments"),
    "table": ("a.tsv", sparse(1024 * MIB + 1), GLOSSARY, "1024 MiB"),
    "PO corpus": ("a.po", sparse(1024 * MIB + 1), CORPUS, "1024 MiB"),
    "unpacked archive": ("a.docx", archive(9, 60), TRANSLATE, "512 MiB"),
    "members": ("a.docx", archive(10001, 0), TRANSLATE, "10000 members"),
    "XML nesting": ("a.xlf", text(lambda: "<xliff>" + "<g>" * MIB), TRANSLATE, "250"),
    "HTML nesting": ("a.html", text(lambda: "<div>" * MIB), TRANSLATE, "250"),
    "JSON nesting": ("a.json", text(lambda: "[" * MIB), TRANSLATE, "250"),
    "Markdown nesting": ("a.md", text(lambda: ">" * MIB + " a"), TRANSLATE, "250"),
    "nodes": ("a.xlf", text(lambda: "<xliff>" + "<a/>" * 5_000_000 + "</xliff>"), TRANSLATE, "5000000 nodes"),
    "entities": (
        "a.tmx",
        text(lambda: f'<!DOCTYPE tmx [<!ENTITY e0 "ha">{ENTITIES}]><tmx><body><tu>&e9;</tu></body></tmx>'),
        CORPUS,
        "1 MB or five times the file",
    ),
    "plural forms": (
        "a.po",
        text(lambda: 'msgid "a"\nmsgid_plural "b"\n' + "".join(f'msgstr[{i}] ""\n' for i in range(21))),
        TRANSLATE,
        "20 plural forms",
    ),
    "term": ("a.tsv", text(lambda: "a" * 2001 + "\tb"), GLOSSARY, "2000 characters"),
    "concept": (
        "a.tbx",
        text(lambda: f'<martif><termEntry><langSet xml:lang="en">{TERMS}</langSet></termEntry></martif>'),
        GLOSSARY,
        "100 terms",
    ),
    "aligned side": ("a.en-de", text(lambda: "a " * 1001 + "||| b"), "align FILE", "is 1000"),
    "decoded line": ("a.txt", text(lambda: "a " * 1001), f"{DECODE} FILE", "is 1000"),
    "drawing": ("a.txt", text(lambda: "배관을 엽니다\n" * 1001), "segment FILE --svg", "2000 words"),
}


def cap():
    # The sanitizers reserve terabytes, and are slow.
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (1536 * MIB, 1536 * MIB))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize("limit", LIMITS)
def test_past_a_limit(model, tmp_path, limit):
    name, make, words, expected = LIMITS[limit]
    make(tmp_path / name)
    write(tmp_path / "weights", ["Glue 1"])
    words = words.replace("FILE", name).replace("MODEL", str(model)).split()
    assert f" {expected}" in refusal(*words, "--threads", 2, cwd=tmp_path, preexec_fn=cap)
    (tmp_path / name).unlink()


@pytest.mark.parametrize(
    ("engine", "option", "value", "expected"),
    [
        ("model", "--beam", 10001, "1 to 10000"),
        ("model", "--n-best", 10001, "1 to 10000"),
        ("untrained", "--beam", 101, "at most 100"),
        ("untrained", "--length-penalty", 4.1, "0 to 4"),
    ],
)
def test_past_the_limit_of_an_option(request, engine, option, value, expected):
    arguments = ["translate", "--model", request.getfixturevalue(engine), *EN_DE, "--threads", 2, option, value]
    assert expected in refusal(*arguments, stdin="The pump.", status=2, preexec_fn=cap)
