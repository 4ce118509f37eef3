"""Loading checkpoints: the same numbers as transformers, and one line for each that cannot be used."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from random import Random

import numpy
import pytest
import torch

import checkpoints
from conftest import PROGRAM, attempt, refusal, termwise

SOURCE = [5 + i * 7 % 200 for i in range(40)]
TARGET = [3 + i * 11 % 200 for i in range(35)]


def probe(folder, precision):
    ids = " ||| ".join(" ".join(map(str, side)) for side in (SOURCE, TARGET))
    words = [PROGRAM.with_name("neural_probe"), "logits", folder, precision]
    output = subprocess.run(words, input=ids.encode(), capture_output=True, check=True).stdout
    return numpy.frombuffer(output, numpy.float32).reshape(len(TARGET), 2, -1).transpose(1, 0, 2)


def reference(model):
    inputs = [model.config.decoder_start_token_id, *TARGET[:-1]]
    with torch.no_grad():
        return model(input_ids=torch.tensor([SOURCE]), decoder_input_ids=torch.tensor([inputs])).logits[0].numpy()


@pytest.fixture
def copy(untrained, tmp_path):
    return shutil.copytree(untrained, tmp_path / "copy")


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def as_pickle(folder, state, **options):
    (folder / "model.safetensors").unlink(missing_ok=True)
    torch.save(state, folder / "pytorch_model.bin", **options)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"activation_function": "relu", "width": 18, "heads": 3, "scale_embedding": False},
        {"activation_function": "gelu", "width": 160, "heads": 32},
        {"separate": True, "heads": 1},
        {"tie_word_embeddings": False},
        None,
    ],
    ids=["usual", "odd-sizes", "many-heads", "separate-vocabularies", "untied", "t5"],
)
def test_logits_are_those_of_transformers(tmp_path, pairs, settings):
    folder = tmp_path / "model"
    model = checkpoints.t5(folder, pairs) if settings is None else checkpoints.marian(folder, pairs, **settings)
    checkpoints.disturb(model).save_pretrained(folder)
    expected = reference(model)
    log_probabilities, logits = probe(folder, "fp32")
    assert abs(logits - expected).max() < 1e-4
    writable = slice(3, checkpoints.PIECES) if settings is None else slice(2, -1)
    totals = numpy.exp(log_probabilities[:, writable]).sum(1) + numpy.exp(
        log_probabilities[:, model.config.eos_token_id]
    )
    assert totals == pytest.approx(1, abs=0.01)
    assert (probe(folder, "int8")[1] - expected).std() < 0.05 * expected.std()


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("form", ["safetensors", "zip", "stream", "protocol-4"])
def test_every_form_of_weights_gives_the_same_model(tmp_path, pairs, form, dtype):
    folder = tmp_path / "model"
    model = checkpoints.disturb(checkpoints.marian(folder, pairs))
    for parameter in model.parameters():
        if parameter.requires_grad:
            parameter.data = parameter.data.to(dtype)
    model.save_pretrained(folder)
    if form != "safetensors":
        state = model.state_dict()
        name = "model.encoder.layers.0.fc1.weight"
        state[name] = torch.nn.Parameter(torch.cat([state[name].T, state[name].T])[64:].T)
        state["step"] = torch.tensor(7)
        as_pickle(
            folder,
            state,
            _use_new_zipfile_serialization=form != "stream",
            pickle_protocol=4 if form == "protocol-4" else 2,
        )
    assert abs(probe(folder, "fp32")[1] - reference(model.float())).max() < 1e-4


@pytest.mark.parametrize("zipped", [True, False])
def test_a_pickle_that_would_run_code_is_refused(copy, tmp_path, zipped):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    as_pickle(copy, {"weight": Payload()}, _use_new_zipfile_serialization=zipped)
    assert "mkdir, which is not a plain tensor" in refusal("translate", "--model", copy)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("form", ["safetensors", "zip", "stream"])
def test_damaged_weights_get_one_line_and_never_a_crash(tmp_path, pairs, form):
    folder = tmp_path / "model"
    model = checkpoints.marian(folder, pairs)
    model.save_pretrained(folder)
    if form != "safetensors":
        as_pickle(folder, model.state_dict(), _use_new_zipfile_serialization=form == "zip")
    path = folder / ("model.safetensors" if form == "safetensors" else "pytorch_model.bin")
    whole = path.read_bytes()
    for size in (0, 5, 300, len(whole) // 2, len(whole) - 30):
        path.write_bytes(whole[:size])
        assert "truncated or damaged" in refusal("translate", "--model", folder)
    random = Random(1)
    for _ in range(25):
        damaged = bytearray(whole)
        damaged[random.randrange(6000)] = random.randrange(256)
        path.write_bytes(damaged)
        assert attempt("translate", "--model", folder, stdin="Open it.").returncode in (0, 1)


def test_weights_that_are_no_numbers_are_refused(tmp_path, pairs):
    model = checkpoints.marian(tmp_path / "model", pairs)
    model.model.decoder.layers[1].fc2.bias.data[3] = float("nan")
    model.save_pretrained(tmp_path / "model")
    assert "layers.1.fc2.bias holds a number" in refusal("translate", "--model", tmp_path / "model")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model_type": "m2m_100"}, 'type "m2m_100"'),
        ({"d_model": 128}, "belong to config.json"),
        ({"d_model": -1}, '"d_model": -1'),
        ({"decoder_layers": 1}, '"decoder_layers": 1'),
        ({"decoder_layers": 3}, "has no tensor model.decoder.layers.2"),
        ({"activation_function": "mish"}, '"mish"'),
        ({"normalize_before": True}, "normalize_before"),
        ({"decoder_start_token_id": 99999}, "decoder_start_token_id"),
    ],
)
def test_a_configuration_that_does_not_fit_is_named(copy, changes, message):
    edit(copy / "config.json", **changes)
    assert message in refusal("translate", "--model", copy)


@pytest.mark.parametrize("name", ["vocab.json", "source.spm", "target.spm", "model.safetensors"])
def test_a_missing_or_foreign_file_is_named(copy, name):
    (copy / name).write_text("<html>Not found</html>")
    assert name in refusal("translate", "--model", copy)
    (copy / name).unlink()
    assert f"has no {name}" in refusal("translate", "--model", copy)


def test_a_checkpoint_is_converted_once_and_again_when_it_or_its_copy_changes(copy, tmp_path, monkeypatch, pairs):
    monkeypatch.setenv("TERMWISE_CACHE", str(tmp_path / "cache"))

    def translate():
        done = attempt("translate", "--model", copy, stdin="Open the cover.")
        return b"converting" in done.stderr, done.stdout

    converted, first = translate()
    assert converted
    assert translate() == (False, first)
    [weights] = Path(tmp_path / "cache").rglob("weights.bin")
    assert termwise("translate", "--model", weights.parent, stdin="Open the cover.").encode() == first
    assert "needs a statistical one" in refusal("recase", "--model", weights.parent)
    weights.write_bytes(weights.read_bytes()[:-100])
    assert translate() == (True, first)
    checkpoints.marian(tmp_path / "other", pairs).save_pretrained(copy)
    converted, second = translate()
    assert converted and second != first
    assert len(list((tmp_path / "cache").rglob("weights.bin"))) == 1


def test_the_language_token_follows_the_target_language(tmp_path, pairs):
    folder = tmp_path / "model"
    tokens = [">>fra<<", ">>cmn_Hans<<", ">>cmn_Hant<<", ">>pt_BR<<", ">>pt<<"]
    checkpoints.marian(folder, pairs, tokens=tokens, languages=("eng", "mul"), init_std=0.3).save_pretrained(folder)

    def score(code):
        return termwise("translate", "--model", folder, "--to", code, "--n-best", 1, stdin="Open it.").split("|||")[-1]

    assert len({score(code) for code in ("fr", "zh", "zh-TW", "pt-BR", "pt")}) == 5
    assert score("fr-CA") == score("fra")
    assert score("zh-Hant") == score("zh-TW")
    assert "name one with --to" in refusal("translate", "--model", folder, status=2)
    assert "fra, cmn_Hans" in refusal("translate", "--model", folder, "--to", "ko", status=2)


def test_languages_are_checked_or_asked_for(copy):
    assert "translates from en, not fr" in refusal("translate", "--model", copy, "--from", "fr", status=2)
    (copy / "tokenizer_config.json").unlink()
    assert "give --from" in refusal("translate", "--model", copy, status=2)
    assert termwise("translate", "--model", copy, "--from", "en", "--to", "de", stdin="Open it.").strip()
