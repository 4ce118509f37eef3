import gzip
import lzma
import resource
import shutil
import subprocess

import pytest

from conftest import EN_DE, EXAMPLES, MEMORY, PROGRAM, attempt, command, contents, refusal, termwise, write


def test_the_demo_shows_the_glossary_at_work(tmp_path):
    shown = subprocess.check_output(["bash", EXAMPLES / "demo.sh", PROGRAM, tmp_path / "model"], text=True)
    assert "dev BLEU" in shown
    assert "no glossary    Verbinden Sie das Ladegerät mit der Batterie." in shown
    assert "das Schnellladegerät mit der Antriebsbatterie." in shown
    assert "No pretrained model could be downloaded" in shown


@pytest.mark.parametrize("threads", [1, 2])
def test_the_model_depends_on_neither_threads_nor_file_format(model, pairs, tmp_path, threads):
    (tmp_path / "train.en.gz").write_bytes(gzip.compress("".join(f"{en}\r\n" for en, _ in pairs).encode("utf-8-sig")))
    (tmp_path / "train.de.xz").write_bytes(lzma.compress("\n".join(de for _, de in pairs).encode()))
    termwise("train", tmp_path / "train", *EN_DE, "--out", tmp_path / "model", "--threads", threads)
    assert contents(tmp_path / "model") == contents(model)


def test_bad_pairs_are_dropped_and_counted(tmp_path):
    rows = ["a\tb", "a\tb", "c\t", "d\t" + "e " * 30, "f " * 300 + "\t" + "g " * 300]
    done = attempt("train", write(tmp_path / "a.tsv", rows), *EN_DE, "--out", tmp_path / "model")
    assert b"kept 1 of 5 pairs; dropped 1 empty, 1 duplicate, 1 mismatched and 1 over 250 tokens" in done.stderr
    assert termwise("translate", "--model", tmp_path / "model", stdin="A\n") == "B\n"


def test_pairs_that_were_set_aside_end_up_in_the_model(tmp_path):
    words = [a + b for a in "bcdfg" for b in "aeiou"]
    termwise("train", write(tmp_path / "a.tsv", [f"{w}\t{w}x" for w in words]), *EN_DE, "--out", tmp_path / "model")
    output = termwise("translate", "--model", tmp_path / "model", stdin="\n".join(words))
    assert output.lower().split() == [f"{w}x" for w in words]


def test_more_references_monolingual_text_and_a_glossary(pairs, tmp_path):
    write(tmp_path / "dev.en", [en for en, _ in pairs[:20]])
    write(tmp_path / "dev.de", ["ganz etwas anderes"] * 20)
    write(tmp_path / "dev.de1", [de for _, de in pairs[:20]])
    mono = write(tmp_path / "mono.de", ["Prüfen Sie das Netzteil."])
    extras = ["--dev", tmp_path / "dev", "--mono", mono, "--glossary", EXAMPLES / "glossary.csv"]
    assert float(termwise("train", MEMORY, *EN_DE, *extras, "--out", tmp_path / "m").split()[2].rstrip(",")) > 90
    best = termwise("translate", "--model", tmp_path / "m", "--n-best", 1, stdin="Check the brake pad.")
    assert "Bremsbelag" in best
    assert "LanguageModel2=" in best


def test_chinese(tmp_path):
    nouns = [("file", "文件"), ("window", "窗口"), ("menu", "菜单"), ("table", "表格")]
    verbs = [("Open", "打开"), ("Close", "关闭"), ("Delete", "删除")]
    rows = [f"{v[0]} the {n[0]}.\t{v[1]}{n[1]}。" for v in verbs for n in nouns]
    labels = ["\t".join(word) for word in verbs + nouns]
    table = write(tmp_path / "a.tsv", ["en\tzh", *rows, *labels])

    def translate(source, target, text, *terms):
        termwise("train", table, "--from", source, "--to", target, "--out", tmp_path / "m", "--no-tune")
        glossary = ["--glossary", write(tmp_path / "g.tsv", terms)] if terms else []
        return termwise("translate", "--model", tmp_path / "m", *glossary, stdin=text).strip()

    assert translate("en", "zh", "Open the menu. Close the file.", "file\t档案") == "打开菜单。关闭档案。"
    assert translate("zh", "en", "打开菜单。关闭文件。") == "Open the menu. Close the file."


def test_an_english_article_fits_the_term(tmp_path):
    table = write(tmp_path / "a.tsv", ["ein\ta", "Rad\twheel", "ein Rad\ta wheel"])
    termwise("train", table, "--from", "de", "--to", "en", "--out", tmp_path / "m")
    terms = write(tmp_path / "terms", ["Rad\timpeller", "Rad\tunit"])
    assert (
        termwise("translate", "--model", tmp_path / "m", "--terms", terms, stdin="Ein Rad\nein Rad\n")
        == "An impeller\na unit\n"
    )


def test_unknown_compounds_are_read_by_their_parts(tmp_path):
    table = write(tmp_path / "a.tsv", ["Sicherheit\tsafety", "Ventil\tvalve"])
    termwise("train", table, "--from", "de", "--to", "en", "--out", tmp_path / "m")
    assert termwise("translate", "--model", tmp_path / "m", stdin="Sicherheitsventile") == "Safety valve\n"


def test_a_term_joins_a_compound_that_the_model_knows(tmp_path):
    table, entries = write(tmp_path / "a.tsv", ["tray\tFach"]), write(tmp_path / "e.tsv", ["battery tray\tAkkufach"])
    termwise("train", table, *EN_DE, "--glossary", entries, "--out", tmp_path / "m")
    for exact, expected in (("no", "Akkufach\n"), ("yes", "Akku Fach\n")):
        glossary = write(tmp_path / "g.csv", ["en,de,exact", f"battery,Akku,{exact}"])
        assert (
            termwise("translate", "--model", tmp_path / "m", "--glossary", glossary, stdin="battery tray") == expected
        )


def test_a_killed_training_goes_on_to_the_same_model(model, tmp_path):
    arguments = ["train", MEMORY, *EN_DE, "--out", tmp_path / "model"]
    partial = tmp_path / "model.termwise-partial"
    # A limit on file size stops the first run at a known stage, as a full disk would.
    limit = len(contents(model)["target.lm"]) // 2
    message = refusal(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert "cannot write: File too large" in message
    assert not (tmp_path / "model").exists()
    assert (partial / "alignment-1.bin").exists()
    with subprocess.Popen(command(*arguments), stderr=subprocess.PIPE) as process:
        assert any(b"going on from the last finished stage" in line for line in process.stderr)
        process.kill()
    termwise(*arguments)
    assert contents(tmp_path / "model") == contents(model)
    assert not partial.exists()


def test_a_failed_training_leaves_the_old_model(model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "model")
    assert "out of time" in refusal("train", MEMORY, *EN_DE, "--out", copy, "--max-minutes", "0.000001")
    assert contents(copy) == contents(model)


def test_nothing_but_a_model_is_replaced(model, tmp_path):
    write(tmp_path / "notes.txt", ["mine"])
    assert "is not a model" in refusal("train", MEMORY, *EN_DE, "--out", tmp_path)
    copy = shutil.copytree(model, tmp_path / "model")
    write(copy / "terms.csv", ["mine"])
    assert "terms.csv: is not part of the model" in refusal("train", MEMORY, *EN_DE, "--out", copy)


@pytest.mark.parametrize(
    ("english", "german", "cause"),
    [
        (b"a\nb\nc\n", b"a\n", "train.en has 3 lines but"),
        (b"a\nb\n", b"a\nf\xfcr\n", "train.de:2: invalid UTF-8"),
        (b"", b"", "it is empty"),
        (b"a\n" * 9000, gzip.compress(b"a\n" * 9000)[:-20], "train.de: cannot read"),
    ],
    ids=["unequal", "encoding", "empty", "truncated"],
)
def test_bad_corpora(tmp_path, english, german, cause):
    (tmp_path / "train.en").write_bytes(english)
    (tmp_path / "train.de").write_bytes(german)
    assert cause in refusal("train", tmp_path / "train", *EN_DE, "--out", tmp_path / "model")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["train.de", "train.en"]
