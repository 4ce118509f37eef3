import csv
import json
import re
from itertools import product

import pytest

from conftest import EN_DE, MEMORY, attempt, refusal, termwise, write

TERMS = {"valve": "Ventil", "gasket": "Dichtung", "brake pad": "Bremsbelag", "nozzle": "Düse"}
NAMES = {"Munich": "München", "Vienna": "Wien", "Milan": "Mailand", "Prague": "Prag"}
VERBS = {"check": "prüfen", "clean": "reinigen", "sell": "verkaufen"}
PLURALS = {"valves": "Ventile", "gaskets": "Dichtungen", "brake pads": "Bremsbeläge", "nozzles": "Düsen"}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="," if path.suffix == ".csv" else "\t"))


def entries(path, source="en", target="de"):
    return {row[source]: row[target] for row in rows(path)}


@pytest.fixture
def corpus(tmp_path):
    """Every line starts as a formula does."""
    lines = [
        f'{sign} We {verb} the {noun} in {city}, "now";=1.\t{sign} Wir {tun} das {ding} in {stadt}, "jetzt";=1.'
        for sign, (verb, tun) in zip("=+@", VERBS.items(), strict=True)
        for (noun, ding), (city, stadt) in product((TERMS | PLURALS).items(), NAMES.items())
    ]
    return write(tmp_path / "corpus.tsv", lines)


@pytest.mark.parametrize(("kind", "expected"), [("entities", NAMES), ("terms", TERMS), ("all", NAMES | TERMS)])
def test_names_and_nouns_come_out_in_their_base_form(corpus, tmp_path, kind, expected):
    termwise("mine", corpus, *EN_DE, "--kind", kind, "-o", tmp_path / "terms.tsv")
    assert entries(tmp_path / "terms.tsv") == expected


@pytest.mark.parametrize("name", ["terms.csv", "terms.tsv"])
def test_no_cell_is_a_formula_under_any_delimiter(corpus, tmp_path, name):
    termwise("mine", corpus, *EN_DE, "-o", tmp_path / name, "--entities", tmp_path / f"names-{name}")
    assert {row["name"] for row in rows(tmp_path / f"names-{name}")} == set(NAMES)
    assert all(row["en"] in row["example"] and None not in row for row in rows(tmp_path / name))
    for path in (tmp_path / name, tmp_path / f"names-{name}"):
        assert not re.search(r'[\t,;\n][" ]*[=+@-]', path.read_text(encoding="utf-8-sig"))


@pytest.mark.parametrize("name", ["terms.csv", "terms.tsv"])
def test_translate_reads_the_glossary_back(model, tmp_path, name):
    termwise("mine", MEMORY, *EN_DE, "-o", tmp_path / name)
    mined = entries(tmp_path / name)
    assert len(mined) >= 10
    report = tmp_path / "report"
    termwise("translate", "--model", model, "--glossary", tmp_path / name, "--report", report, stdin="\n".join(mined))
    used = [term for line in report.read_text(encoding="utf-8").splitlines() for term in json.loads(line)["terms"]]
    assert {term["source"]: term["target"] for term in used} == mined


def test_threads_do_not_change_the_glossary():
    assert termwise("mine", MEMORY, *EN_DE, "--threads", 1) == termwise("mine", MEMORY, *EN_DE, "--threads", 3)


def test_min_count_only_removes_entries(tmp_path):
    termwise("mine", MEMORY, *EN_DE, "-o", tmp_path / "all.tsv")
    termwise("mine", MEMORY, *EN_DE, "-o", tmp_path / "frequent.tsv", "--min-count", 8)
    frequent = [row for row in rows(tmp_path / "all.tsv") if int(row["count"]) >= 8]
    assert frequent
    assert rows(tmp_path / "frequent.tsv") == frequent


def test_a_source_without_a_tagger_gets_names_from_its_translations(corpus, tmp_path):
    swapped = write(tmp_path / "swapped.tsv", ["en\tde", *corpus.read_text(encoding="utf-8").splitlines()])
    done = attempt("mine", swapped, "--from", "de", "--to", "en", "-o", tmp_path / "terms.tsv")
    assert "no tagger for names in German" in done.stderr.decode()
    assert {row["en"]: row["de"] for row in rows(tmp_path / "terms.tsv") if row["kind"] == "entity"} == NAMES
    assert entries(tmp_path / "terms.tsv") == NAMES | TERMS


def test_a_corpus_without_terms_gives_a_header_and_advice(tmp_path):
    done = attempt("mine", write(tmp_path / "tiny.tsv", ["Hello\tHallo"]), *EN_DE)
    assert done.returncode == 0
    assert done.stdout.decode().count("\n") == 1
    assert "--min-count" in done.stderr.decode()


def test_refusals_leave_files_as_they_were(corpus, tmp_path):
    old = write(tmp_path / "old.tsv", ["kept"])
    assert "absent" in refusal("mine", tmp_path / "absent", *EN_DE, "-o", old)
    assert "no usable pair" in refusal("mine", write(tmp_path / "empty.tsv", []), *EN_DE, "-o", old)
    assert "a file each" in refusal("mine", corpus, *EN_DE, "-o", old, "--entities", old, status=2)
    assert "would replace a file" in refusal("mine", old, *EN_DE, "-o", old, status=2)
    assert ".csv or .tsv" in refusal("mine", corpus, *EN_DE, "-o", tmp_path / "terms.xlsx", status=2)
    assert old.read_text() == "kept\n"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus.tsv", "empty.tsv", "old.tsv"]
