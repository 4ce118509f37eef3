"""The Python module gives what the command does."""

import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import sacrebleu

import termwise
from conftest import EN_DE, GLOSSARY, MEMORY, ROOT, contents, needs, write
from conftest import termwise as command
from servers import LANGS


@pytest.fixture(scope="module")
def translator(model):
    return termwise.Translator(model)


def test_translating(translator, model, pairs):
    lines = [source for source, _ in pairs]
    glossary = termwise.Glossary.read(GLOSSARY, **LANGS)
    expected = command("translate", "--model", model, "--glossary", GLOSSARY, stdin="\n".join(lines)).splitlines()
    assert [result.text for result in translator.translate(lines, glossary)] == expected
    assert str(translator.translate("\n".join(lines), glossary)) == "\n".join(expected)
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda line: translator.translate(line, glossary).text, lines)) == expected
    assert translator.translate([]) == []
    assert len(glossary) == 4 and glossary.terms[0] == termwise.Term(
        "battery", "Antriebsbatterie", part_of_speech="noun"
    )


@pytest.mark.parametrize(
    "terms",
    [
        {"battery": "Zelle"},
        {"battery": ["Zelle"]},
        [("battery", "Zelle")],
        [termwise.Term("battery", "Zelle", exact=True)],
    ],
)
def test_terms_in_any_form(translator, terms):
    text = "Größe: Replace the battery."
    for glossary in (terms, termwise.Glossary(terms, **LANGS)):
        result = translator.translate(text, glossary, n_best=2)
        (use,) = result.terms
        assert (text[slice(*use.source_range)], result.text[slice(*use.output_range)], use.how) == (
            "battery",
            "Zelle",
            "forced",
        )
        assert len(result.candidates) == 2


def test_files_and_memories(translator, model, tmp_path, caplog):
    source = write(tmp_path / "a.md", ["# Clean the *chain*", "", "Check the tyre."])
    stored = write(tmp_path / "memory.tsv", ["Check the tyre.\tReifen prüfen!"])
    reports = translator.translate_file(source, tmp_path / "b.md", memory=termwise.Memory.read(stored, **LANGS))
    assert (tmp_path / "b.md").read_text() == command("translate", source, "--model", model, "--memory", stored)
    assert [report.memory for report in reports] == ["none", "used"]
    with pytest.raises(termwise.UsageError, match="would replace"):
        translator.translate_file(source, source)
    termwise.Glossary.read(write(tmp_path / "terms.tsv", ["a\tb", "c\t"]), **LANGS)
    assert "skipped 1 entries" in caplog.text


def test_train_mine_align_and_score(model, pairs, tmp_path):
    stages = []
    trained = termwise.train(MEMORY, **LANGS, out=tmp_path / "model", on_progress=lambda stage, _: stages.append(stage))
    assert contents(tmp_path / "model") == contents(model)
    assert trained.dev_bleu > 0 and len(set(stages)) > 2

    mined = [line.split("\t")[:2] for line in command("mine", MEMORY, *EN_DE).splitlines()[1:]]
    assert mined and [[term.source, term.target] for term in termwise.mine(MEMORY, **LANGS)] == mined

    links = command("align", MEMORY, *EN_DE, "--method", "diagonal").splitlines()
    for corpus in (str(MEMORY), pairs):
        aligned = termwise.align(corpus, **LANGS, method="diagonal")
        assert [" ".join(f"{i}-{j}" for i, j in pair.links) for pair in aligned] == links
    assert "".join(aligned[0].source) == pairs[0][0].replace(" ", "")

    sources, references = zip(*pairs, strict=True)
    hypotheses = [line.replace("den ", "die ") for line in references]
    glossary = {"battery": "Batterie", "tyre": "Mantel"}
    result = termwise.score(hypotheses, references, sources=sources, glossary=glossary, **LANGS)
    assert result.bleu == pytest.approx(sacrebleu.corpus_bleu(hypotheses, [references]).score)
    assert result.chrf == pytest.approx(sacrebleu.corpus_chrf(hypotheses, [references]).score)
    files = [
        write(tmp_path / name, lines)
        for name, lines in {"h": hypotheses, "s": sources, "g": map("\t".join, glossary.items())}.items()
    ]
    printed = json.loads(command("score", files[0], "--source", files[1], "--glossary", files[2], *EN_DE, "--json"))
    assert 0 < result.term_success == printed["terms"]["by_phrase"] < 100
    assert termwise.score(hypotheses, [references, hypotheses], target_lang="de").bleu == pytest.approx(100)


def test_exceptions_are_ordinary(translator, tmp_path):
    for call in (
        termwise.Translator,
        lambda path: termwise.Glossary.read(path, **LANGS),
        lambda path: termwise.mine(path, **LANGS),
    ):
        with pytest.raises(FileNotFoundError, match="absent"):
            call(tmp_path / "absent")
    with pytest.raises(ValueError, match="method must be one of diagonal"):
        termwise.align([("a", "b")], method="best")
    with pytest.raises(termwise.UsageError, match="from en to fr"):
        translator.translate("a", termwise.Glossary({"a": "b"}, source_lang="en", target_lang="fr"))
    with pytest.raises(termwise.Error, match="2 lines"):
        termwise.score(["a", "b"], ["a"], target_lang="de")
    with pytest.raises(TypeError):
        translator.translate(b"a")
    with pytest.raises(ZeroDivisionError):
        termwise.train(MEMORY, **LANGS, out=tmp_path / "model", on_progress=lambda *_: 1 / 0)


@pytest.mark.parametrize("work", ["statistical", "neural", "align", "train"])
def test_another_thread_runs_and_can_interrupt(translator, untrained, pairs, tmp_path, work):
    if work == "train":
        needs("TORCH")
    # Each would take minutes.
    long = [
        (" ".join(source for source, _ in pairs[i : i + 9]), " ".join(target for _, target in pairs[i : i + 9]))
        for i in range(100)
    ]
    neural = termwise.Translator(untrained, **LANGS)
    calls = {
        "statistical": lambda: translator.translate([source for source, _ in long] * 200, beam=2000),
        "neural": lambda: neural.translate([source for source, _ in long] * 200, beam=50),
        "align": lambda: termwise.align(long * 50, method="scfg", sweeps=1000),
        "train": lambda: termwise.train(MEMORY, **LANGS, out=tmp_path / "model", engine="neural", updates=100_000),
    }
    timer = threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        calls[work]()
    signal.signal(signal.SIGINT, usual)
    assert not (tmp_path / "model").exists()
    assert translator.translate("Clean the chain.").text and neural.translate("Clean the chain.").text


def test_the_stubs_tell_right_from_wrong(tmp_path):
    lines = [
        "import termwise",
        "translator = termwise.Translator('model')",
        "text: str = translator.translate('a', {'a': 'b'}).text",
        "how: str = translator.translate(['a'], [('a', 'b')])[0].terms[0].how",
        "bleu: float = termwise.train('a', source_lang='en', target_lang='de', out='b').dev_bleu",
        "translator.translate('a', beam='wide')",
    ]
    environment = os.environ | {"MYPYPATH": str(ROOT / "build" / "python")}
    arguments = [sys.executable, "-m", "mypy", "--no-error-summary", write(tmp_path / "use.py", lines)]
    printed = subprocess.run(arguments, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert [line.split(":")[:2] for line in printed.splitlines() if " error: " in line] == [["use.py", "6"]], printed
