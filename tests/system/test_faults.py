"""Kills, full disks, damaged models and closed pipes lose nothing, and pass off nothing wrong."""

import os
import re
import shutil
import signal
import subprocess
import time
from random import Random

import pytest

from conftest import EN_DE, GLOSSARY, MEMORY, NEURAL, command, contents, needs, refusal, termwise, write
from toy import VERBS, korean_pairs, sentence_pairs

KILLS = 20
BRIEF = ["--updates", 12, "--batch-tokens", 200, "--dropout", 0.1]
# The disk has $1 bytes for a first try, and plenty for a second.
ON_A_SMALL_DISK = """
mount -t tmpfs -o size=$1 tmpfs disk && shift
"$@" 2> first; echo $? > status; ls disk > left
mount -o remount,size=1g disk && "$@" && cp -r disk/out .
"""


@pytest.fixture(params=["statistical", "korean", "neural", "tuned"])
def training(request, tmp_path):
    """The arguments for each kind, up to the name of the model."""
    if request.param == "statistical":
        return ["train", MEMORY, *EN_DE, "--out"]
    if request.param == "korean":
        corpus = write(tmp_path / "korean.tsv", korean_pairs())
        return ["train", corpus, "--from", "ko", "--to", "en", "--preset", "paper", "--out"]
    needs("TORCH")
    base = ["--base", request.getfixturevalue("untrained")] if request.param == "tuned" else []
    return ["train", write(tmp_path / "toy.tsv", sentence_pairs(VERBS, 100)), *NEURAL, *BRIEF, *base, "--out"]


def test_training_is_killed_at_random_moments(training, model, tmp_path):
    start = time.monotonic()
    termwise(*training, tmp_path / "whole")
    seconds, whole, old = time.monotonic() - start, contents(tmp_path / "whole"), contents(model)
    out = shutil.copytree(model, tmp_path / "place" / "model")
    random, kills = Random(1), 0
    while kills < KILLS:
        with subprocess.Popen(command(*training, out), stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            try:
                messages = process.communicate(timeout=random.uniform(0, seconds))[1]
                assert process.returncode == 0, messages
            except subprocess.TimeoutExpired:
                process.kill()
                kills += process.wait() == -signal.SIGKILL
        assert contents(out) in (old, whole)
    termwise(*training, out)
    assert contents(out) == whole
    assert list(out.parent.iterdir()) == [out]


def on_a_small_disk(folder, size, *arguments):
    """The last message of the first try, and what that left on the disk."""
    if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("this machine does not let a test mount a small disk")
    (folder / "disk").mkdir(exist_ok=True)
    script = ["unshare", "-rm", "sh", "-c", ON_A_SMALL_DISK, "sh", str(size)]
    subprocess.run(script + command(*arguments, "disk/out"), cwd=folder, check=True, timeout=120)
    assert (folder / "status").read_text() == "1\n"
    return (folder / "first").read_text().splitlines()[-1], (folder / "left").read_text().split()


def test_training_fills_the_disk(training, tmp_path):
    termwise(*training, tmp_path / "whole")
    whole = contents(tmp_path / "whole")
    size = sum(map(len, whole.values()))
    # A neural model's checkpoints need several times its own size.
    for share in (0.05, 0.5, 0.99, *[3] * ("weights.bin" in whole)):
        message, left = on_a_small_disk(tmp_path, int(share * size), *training)
        assert message.endswith("cannot write: No space left on device") and "out" not in left
        assert contents(tmp_path / "out") == whole


def test_translating_fills_the_disk(model, tmp_path):
    text = write(tmp_path / "a.txt", ["Check the pump."] * 1000)
    found = on_a_small_disk(tmp_path, 4096, "translate", text, "--model", model, "-o")
    assert found == ("termwise: disk/out: cannot write: No space left on device", [])


def test_each_damaged_file_of_a_model_is_named(training, tmp_path):
    termwise(*training, tmp_path / "model")
    random = Random(1)
    for name, whole in contents(tmp_path / "model").items():
        path = tmp_path / "model" / name
        at = random.randrange(len(whole))
        for start in (b"", whole[: len(whole) // 2]):
            path.write_bytes(start)
            assert f"{name}: the file is truncated" in refusal("translate", "--model", path.parent)
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert re.search(f"{name}: the file is .*damaged", refusal("translate", "--model", path.parent))
        path.unlink()
        assert name in refusal("translate", "--model", path.parent)
        path.write_bytes(whole)


def test_a_manifest_with_another_meaning_is_damaged(model, tmp_path):
    path = shutil.copytree(model, tmp_path / "model") / "manifest.json"
    whole = path.read_text()
    path.write_text(whole.replace('"de"', '"da"'))
    assert "manifest.json: the file is damaged" in refusal("translate", "--model", path.parent)
    path.write_text(whole, newline="\r\n")
    assert termwise("translate", "--model", path.parent, stdin="Check the pump.") == "Prüfen Sie die Pumpe.\n"


def test_of_two_trainings_into_one_folder_the_second_is_refused(model, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with subprocess.Popen(command("train", pipe, *EN_DE, "--out", tmp_path / "model")) as first, pipe.open("w") as file:
        assert "another training is writing" in refusal("train", MEMORY, *EN_DE, "--out", tmp_path / "model")
        file.write("pump ||| Luftpumpe\n")
    assert first.returncode == 0
    assert termwise("translate", "--model", tmp_path / "model", stdin="pump") == "Luftpumpe\n"


@pytest.mark.parametrize("ending", [signal.SIGPIPE, signal.SIGINT, signal.SIGKILL], ids=lambda ending: ending.name)
def test_an_interrupted_translation_leaves_the_old_files_and_no_others(model, tmp_path, ending):
    report = write(tmp_path / "report.jsonl", ["old"])
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    words = ["env", "--default-signal", *command("translate", "--model", model, "--report", report)]
    with subprocess.Popen(words, bufsize=0, **pipes) as process:
        process.stdin.write(b"Check the pump.\n")
        assert process.stdout.readline()
        process.stdout.close()
        process.stdin.write(b"Check the chain.\n") if ending == signal.SIGPIPE else process.send_signal(ending)
        assert process.wait() == -ending and process.stderr.read() == b""
    assert contents(tmp_path) == {"report.jsonl": b"old\n"}


@pytest.mark.parametrize(("of_corpus", "of_old_model", "expected"), [(0o644, 0o700, 0o700), (0o640, None, 0o750)])
def test_a_model_is_as_private_as_its_text_and_its_forerunner(model, tmp_path, of_corpus, of_old_model, expected):
    corpus = write(tmp_path / "a.tsv", ["pump\tPumpe"])
    corpus.chmod(of_corpus)
    if of_old_model:
        shutil.copytree(model, tmp_path / "model").chmod(of_old_model)
    termwise("train", corpus, *EN_DE, "--out", tmp_path / "model", umask=0o022)
    assert (tmp_path / "model").stat().st_mode & 0o777 == expected


@pytest.mark.parametrize(
    "words",
    [
        "translate a.en --model MODEL -o a.en",
        "translate a.en --model MODEL --glossary terms.csv --report terms.csv",
        "mine a --from en --to de -o a.de",
        "align a --from en --to de -o a.en",
        "align a --from en --to de -o links --tokens links",
        "inspect corpus a --from en --to de -o a.de",
        "inspect missed a.en --model MODEL --glossary terms.csv -o terms.csv",
        "segment a.en -o a.en",
        "recase a.de --model MODEL -o a.de",
        "lm train a.en -o a.en",
        "cdec rerank a.en --weights a.de -o a.de",
    ],
)
def test_no_command_writes_over_what_it_reads(model, tmp_path, words):
    write(tmp_path / "a.en", ["The pump."])
    write(tmp_path / "a.de", ["Die Pumpe."])
    shutil.copy(GLOSSARY, tmp_path / "terms.csv")
    before = contents(tmp_path)
    assert "would replace a file" in refusal(*words.replace("MODEL", str(model)).split(), status=2, cwd=tmp_path)
    assert contents(tmp_path) == before
