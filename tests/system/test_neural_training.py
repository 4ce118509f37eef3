"""Training and fine-tuning a Transformer, and looking into it."""

import csv
import io
import json
import os
import re
import resource
import shutil
import signal
import subprocess
from random import Random
from xml.etree import ElementTree

import pytest

from conftest import (
    EN_DE,
    IS_SANITIZED,
    MEMORY,
    NEURAL,
    PROGRAM,
    attempt,
    children,
    command,
    contents,
    needs,
    refusal,
    termwise,
    until_checkpoint,
    write,
)
from toy import NOUNS, VERBS, sentence_pairs

BRIEF = ["--updates", 2, "--batch-tokens", 200]
SVG = "{http://www.w3.org/2000/svg}"


def translate(model, text, tmp_path, terms, *options):
    files = ["--terms", write(tmp_path / "terms", [terms]), "--report", tmp_path / "report"]
    output = termwise("translate", "--model", model, *files, *options, stdin=text).strip()
    return output, [term["how"] for term in json.loads((tmp_path / "report").read_text())["terms"]]


def table(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff")), delimiter="\t"))


def test_a_model_learns_to_translate_and_to_follow_other_terms(taught, tmp_path):
    text = "Open the lid with the lever."
    assert translate(taught, text, tmp_path, "") == ("Öffne den Deckel mit dem Hebel.", [])
    for precision in ("int8", "fp32"):
        found = translate(taught, text, tmp_path, "lid\tRahmen\tlever\tDraht", "--no-enforce", "--precision", precision)
        assert found == ("Öffne den Rahmen mit dem Draht.", ["model", "model"])


def test_a_term_with_unseen_characters_comes_out_whole(taught, tmp_path):
    output, _ = translate(taught, "Open the lid with the lever.", tmp_path, "lid\tŁęż配管")
    assert output == "Öffne den Łęż配管 mit dem Hebel."


def test_text_that_spells_a_tag_stays_text(taught, tmp_path):
    output, _ = translate(taught, "Open the <start> lid <middle> with the lever <end>.", tmp_path, "lever\tHaken")
    assert re.findall("<[^>]*>", output) == ["<start>", "<middle>", "<end>"] and "Haken" in output


def test_the_learning_curve_has_both_losses(taught):
    assert len(list(ElementTree.parse(taught / "learning-curve.svg").iter(f"{SVG}polyline"))) == 2


@pytest.mark.parametrize(
    ("system", "read"),
    [
        ("BASE", "▁Open ▁the ▁lid"),
        ("T", "▁Open ▁the <start> ▁lid <end>"),
        ("R", "▁Open ▁the ▁Deckel"),
        ("T&R", "▁Open ▁the <start> ▁Deckel <end>"),
        ("T&M", "▁Open ▁the <start> ▁lid <middle> ▁Deckel <end>"),
        ("R&E", "▁Open ▁the ▁Deckel"),
        ("M&E", "▁Open ▁the ▁lid ▁Deckel"),
        ("T&M&E", "▁Open ▁the <start> ▁lid <middle> ▁Deckel <end>"),
    ],
)
def test_each_system_of_the_paper_reads_its_own_annotation(corpus, tmp_path, system, read):
    glossary = ["--glossary", write(tmp_path / "g.tsv", ["lid\tDeckel"])]
    dev = ["--dev", write(tmp_path / "dev.tsv", ["Open\tÖffne"])]
    model = tmp_path / "model"
    termwise(
        "train", corpus, *NEURAL, *BRIEF, *dev, *glossary, "--glossary-only", "--annotation", system, "--out", model
    )
    assert f"annotation: {system}" in termwise("inspect", "model", model)
    drawing = ElementTree.fromstring(termwise("inspect", "attention", "--model", model, *glossary, "Open the lid"))
    keys = [text.text for text in drawing.iter(f"{SVG}text") if "transform" in text.attrib]
    assert keys == [*read.split(), "</s>"]


def test_a_pair_is_annotated_only_if_both_sides_hold_the_term(tmp_path):
    needs("TORCH")
    rows = ["the lid\tder Deckel", "a lid\teine Haube", "the cap\tder Deckel", "the hose\tder Schlauch"]
    glossary = ["--glossary", write(tmp_path / "g.tsv", ["lid\tDeckel"]), "--glossary-only"]
    done = attempt("train", write(tmp_path / "a.tsv", rows), *NEURAL, *BRIEF, *glossary, "--out", tmp_path / "model")
    assert done.returncode == 0 and b"annotated 25% of the pairs" in done.stderr


def test_fine_tuning_learns_a_new_usage_and_keeps_the_embeddings(taught, tmp_path):
    memory = write(tmp_path / "a.tsv", sentence_pairs({"Open": "Schließe"}, 200))
    options = ["--updates", 60, "--batch-tokens", 400, "--learning-rate", 0.01]
    termwise("train", memory, *EN_DE, "--base", taught, *options, "--out", tmp_path / "model")
    output = termwise("translate", "--model", tmp_path / "model", stdin="Open the lid with the key.")
    assert output == "Schließe den Deckel mit dem Knopf.\n"
    before, after = (
        {row["neighbour"]: row["cosine"] for row in table(termwise("inspect", "neighbors", "--model", m, "Prüfe"))}
        for m in (taught, tmp_path / "model")
    )
    assert len({*before.items()} & {*after.items()}) >= 5


def test_fine_tuning_gives_a_checkpoint_tags_and_lowers_its_loss(untrained, pairs, tmp_path):
    needs("TORCH")
    dev = ["--dev", write(tmp_path / "dev.tsv", map("\t".join, pairs[:10]))]
    options = ["--base", untrained, "--updates", 24, "--batch-tokens", 400, "--out", tmp_path / "model"]
    losses = re.findall(r"on dev ([\d.]+)", attempt("train", MEMORY, *EN_DE, *dev, *options).stderr.decode())
    assert float(losses[-1]) < float(losses[0])
    assert "annotation: T&M&E" in termwise("inspect", "model", tmp_path / "model")
    assert "Quorg" in translate(tmp_path / "model", "Open the cover.", tmp_path, "cover\tQuorg")[0]


def test_a_killed_run_goes_on_to_the_same_model(corpus, tmp_path):
    arguments = ["train", corpus, *NEURAL, "--updates", 60, "--batch-tokens", 300, "--dropout", 0.1, "--out"]
    termwise(*arguments, tmp_path / "whole")
    with subprocess.Popen(command(*arguments, tmp_path / "model"), stderr=subprocess.PIPE) as process:
        until_checkpoint(process)
        process.kill()
    assert (tmp_path / "model.termwise-partial" / "checkpoint.bin").exists() and not (tmp_path / "model").exists()
    assert b"going on from the last checkpoint" in attempt(*arguments, tmp_path / "model").stderr
    assert contents(tmp_path / "model") == contents(tmp_path / "whole")


def test_a_killed_trainer_and_divergence_leave_a_good_checkpoint(corpus, tmp_path):
    arguments = ["train", corpus, *NEURAL, "--updates", 60, "--batch-tokens", 300, "--out", tmp_path / "model"]
    with subprocess.Popen(command(*arguments), stderr=subprocess.PIPE) as process:
        until_checkpoint(process)
        os.kill(children(process.pid)[0], signal.SIGKILL)
        assert b"as happens when memory runs out" in process.stderr.read()
    assert process.returncode == 1
    assert "diverged" in refusal(*arguments, "--learning-rate", 1e6)
    done = attempt(*arguments)
    assert done.returncode == 0 and float(re.findall(rb"on dev ([\d.]+)", done.stderr)[-1]) < 2


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizers cannot start with a cap on memory")
def test_running_out_of_memory_names_the_remedy(tmp_path):
    needs("TORCH")
    random = Random(1)
    rows = ("\t".join([" ".join(random.choices(list(side), k=200)) for side in (NOUNS, VERBS)]) for _ in range(3000))
    options = ["--annotation", "BASE", "--batch-tokens", 10**6, "--out", tmp_path / "model"]
    message = refusal(
        *["train", write(tmp_path / "a.tsv", rows), *NEURAL, *options],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30)),
    )
    assert "out of memory; use a smaller --batch-tokens" in message


def test_the_time_limit_ends_training_with_a_model(corpus, tmp_path):
    limits = ["--updates", 10**6, "--max-minutes", 0.2]
    done = attempt("train", corpus, *EN_DE, "--engine", "neural", *limits, "--out", tmp_path / "model")
    assert done.returncode == 0 and b"dev BLEU" in done.stdout


def test_without_the_trainer_only_training_fails(corpus, taught, tmp_path):
    alone = shutil.copy(PROGRAM, tmp_path)
    options = {"executable": alone, "env": {**os.environ, "PATH": str(tmp_path)}}
    assert "./run build makes it" in refusal("train", corpus, *NEURAL, "--out", tmp_path / "model", **options)
    assert termwise("translate", "--model", taught, stdin="Open the lid with the key.", **options).startswith("Öffne")


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ([*NEURAL, "--device", "cuda:99"], 1, "there is no device cuda:99"),
        ([*NEURAL, "--device", "gpu"], 2, "use cpu, cuda or cuda:N"),
        ([*NEURAL, "--annotation", "X"], 2, 'there is no annotation "X"'),
        ([*NEURAL, "--dropout", 1], 2, "below 1"),
        ([*NEURAL, "--no-tune"], 2, "only for the statistical engine"),
        ([*EN_DE, "--updates", 5], 2, "needs --engine neural"),
    ],
)
def test_wrong_options_leave_nothing_behind(corpus, tmp_path, options, status, cause):
    assert cause in refusal("train", corpus, *options, "--out", tmp_path / "model", status=status)
    assert not list(tmp_path.iterdir())


def test_a_base_must_be_neural_and_of_the_same_languages(corpus, model, taught, tmp_path):
    assert "is a statistical model" in refusal("train", corpus, *EN_DE, "--base", model, "--out", tmp_path / "m")
    other = ["--from", "en", "--to", "fr", "--base", taught, "--out", tmp_path / "m"]
    assert "translates to de, not fr" in refusal("train", corpus, *other, status=2)


def test_neighbours_are_sorted_and_leave_out_the_word(taught, model):
    rows = table(termwise("inspect", "neighbors", "--model", taught, "--count", 5, "lid", "Deckel"))
    assert [row["word"] for row in rows] == ["lid"] * 5 + ["Deckel"] * 5
    cosines = [float(row["cosine"]) for row in rows[:5]]
    assert cosines == sorted(cosines, reverse=True) and cosines[0] < 1
    assert "needs a neural one" in refusal("inspect", "neighbors", "--model", model, "lid")


@pytest.mark.parametrize(("options", "maps"), [([], 1), (["--by-head"], 4), (["--self", "--layer", 1], 4)])
def test_each_row_of_an_attention_map_sums_to_one(taught, options, maps):
    drawing = ElementTree.fromstring(
        termwise("inspect", "attention", "--model", taught, "Open the lid & key", *options)
    )
    assert len(drawing.findall(f"{SVG}g")) == maps
    for group in drawing.findall(f"{SVG}g"):
        sums = {}
        for cell in group.iter(f"{SVG}rect"):
            sums[cell.get("y")] = sums.get(cell.get("y"), 0) + float(cell[0].text)
        assert list(sums.values()) == pytest.approx([1] * len(sums), abs=0.02) and len(sums) > 3
    assert "layers 1 to" in refusal("inspect", "attention", "--model", taught, "Open", "--layer", 9, status=2)


def test_missed_terms_are_listed_with_the_reference(model, tmp_path):
    glossary = ["--glossary", write(tmp_path / "g.tsv", ["battery\tQuorg", "charger\tLadegerät"])]
    reference = ["--ref", write(tmp_path / "ref", ["Gut.", "=Der Quorg."])]
    text = "Good.\nConnect the charger to the battery.\n"
    [row] = table(termwise("inspect", "missed", "--model", model, *glossary, *reference, stdin=text))
    assert (row["line"], row["term"], row["wanted"], row["reference has it"]) == ("2", "battery", "Quorg", "yes")
    assert not row["reference"].startswith("=")
    assert "has 2 lines" in refusal("inspect", "missed", "--model", model, *glossary, *reference, stdin="Good.")
