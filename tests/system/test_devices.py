"""The code for a GPU against the CPU's. With TERMWISE_TORCH from ./run gpu, these also run on a GPU."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import checkpoints
import termwise as module
from conftest import EN_DE, NEURAL, attempt, children, losses, refusal, termwise, write
from servers import LANGS
from toy import VERBS, sentence_pairs

EXACT = ["--precision", "fp32"]
SENTENCE = "Open the lid with the lever."


@pytest.fixture(scope="module")
def t5(tmp_path_factory, pairs):
    folder = tmp_path_factory.mktemp("t5") / "t5"
    checkpoints.disturb(checkpoints.t5(folder, pairs)).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("which", ["trained", "taught", "t5"])
def test_the_search_is_that_of_the_cpu(request, device, plain_pairs, tmp_path, which):
    sources = [source for source, _ in (plain_pairs if which != "taught" else [[SENTENCE, ""]] * 4)[:24]]
    # Tags need the attention of two layers, and terms that of one and the scores of unlikely pieces.
    lines = [line.replace(" the ", " <b>the</b> ") if i % 2 else line for i, line in enumerate(sources)]
    terms = [f"{line.split()[-1][:-1]}\tgroße Zange" if i % 3 else "" for i, line in enumerate(sources)]
    arguments = ["translate", write(tmp_path / "a.txt", lines), "--terms", write(tmp_path / "terms", terms)]
    arguments += ["--model", request.getfixturevalue(which), *EN_DE, *EXACT, "--n-best", 2]
    expected, found = (
        [line.split(" ||| ") for line in termwise(*arguments, "--device", name).splitlines()]
        for name in ("cpu", device)
    )
    # The CPU rounds the softmax's sum, which may settle a random model's near ties the other way.
    same = [(ours, theirs) for ours, theirs in zip(found, expected, strict=True) if ours[:2] == theirs[:2]]
    assert len(same) >= (0.85 if which == "t5" else 1) * len(expected)
    assert all(float(ours[-1]) == pytest.approx(float(theirs[-1]), abs=2e-3) for ours, theirs in same)


def test_a_long_file_refills_its_batches_and_reuses_their_slots(device, taught):
    sources, targets = zip(*(pair.split("\t") for pair in sentence_pairs(VERBS, 1500)), strict=True)
    found = termwise("translate", "--model", taught, "--device", device, stdin="\n".join(sources)).splitlines()
    assert sum(ours != theirs for ours, theirs in zip(found, targets, strict=True)) < 15


def test_python_and_the_server_take_a_device(device, taught, serve):
    # The translator outlives the thread that opened it.
    with ThreadPoolExecutor(1) as pool:
        translator = pool.submit(module.Translator, taught, device=device).result()
    assert translator.translate(SENTENCE, {"lid": "Rahmen"}).text == "Öffne den Rahmen mit dem Hebel."
    running = children(os.getpid())
    del translator
    assert len(children(os.getpid())) == len(running) - 1

    with serve("--model", taught, "--device", device) as server, ThreadPoolExecutor(8) as pool:
        sources, targets = zip(*(pair.split("\t") for pair in sentence_pairs(VERBS, 32)), strict=True)
        replies = pool.map(lambda text: server.ok("POST", "/v2/translate", {"text": [text], **LANGS}), sources)
        assert [reply["translations"][0]["text"] for reply in replies] == list(targets)


def test_a_server_whose_device_is_lost_says_so_and_ends(device, taught, serve):
    with serve("--model", taught, "--device", device) as server:
        os.kill(children(server.process.pid)[0], signal.SIGKILL)
        assert server.call("POST", "/v2/translate", {"text": [SENTENCE], **LANGS}).status == 500
        assert server.wait() == 1 and "termwise-torch was killed" in server.log


@pytest.mark.parametrize("recipe", [[], ["--base"]], ids=["new", "tuned"])
def test_training_follows_the_cpus_losses(device, corpus, untrained, tmp_path, recipe):
    arguments = ["train", corpus, *NEURAL, *recipe, *[untrained] * len(recipe), "--updates", 40, "--batch-tokens", 400]
    arguments += ["--dropout", 0, "--no-mixed-precision", "--out", tmp_path / "model"]
    expected, found = (losses(attempt(*arguments, "--device", name)) for name in ("cpu", device))
    assert found == pytest.approx(expected, abs=2e-3) and len(found) >= 16


def test_training_in_bfloat16_with_dropout_learns(device, corpus, tmp_path):
    options = ["--updates", 120, "--batch-tokens", 300, "--dropout", 0.1, "--annotation", "BASE", "--device", device]
    assert losses(attempt("train", corpus, *NEURAL, *options, "--out", tmp_path / "model"))[120, 1] < 0.6


def test_a_device_that_cannot_be_used_is_refused(taught, model, tmp_path):
    assert "there is no device cuda:99" in refusal("translate", "--model", taught, "--device", "cuda:99")
    assert "use cpu, cuda or cuda:N" in refusal("translate", "--model", taught, "--device", "gpu", status=2)
    assert "statistical model, which runs only" in refusal("translate", "--model", model, "--device", "cuda", status=2)
    absent = os.environ | {"TERMWISE_TORCH": str(tmp_path / "absent")}
    assert "absent: cannot start" in refusal("translate", "--model", taught, "--device", "cuda", env=absent)
