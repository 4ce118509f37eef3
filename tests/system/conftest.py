"""These tests run the built program, as a user does."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import checkpoints
from servers import Server
from toy import VERBS, sentence_pairs

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("TERMWISE_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin" / "termwise"
SETTINGS = (BUILD / "CMakeCache.txt").read_text().upper()
IS_SANITIZED = "TERMWISE_SANITIZE:BOOL=ON" in SETTINGS
EXAMPLES = ROOT / "examples"
MEMORY = EXAMPLES / "memory.tsv"
GLOSSARY = EXAMPLES / "glossary.csv"
EN_DE = ["--from", "en", "--to", "de"]
NEURAL = [*EN_DE, "--engine", "neural", "--threads", 1]

sys.path.insert(0, str(BUILD / "python"))
if IS_SANITIZED:
    # This Python needed them to load the module. Other programs must not get the first, and Termwise must not leak.
    del os.environ["LD_PRELOAD"]
    os.environ["ASAN_OPTIONS"] += ":detect_leaks=1"


def needs(part):
    """Skips the test unless the build has TORCH or MPI."""
    if f"TERMWISE_{part}:BOOL=OFF" in SETTINGS:
        pytest.skip(f"built without {part}")


def command(*arguments):
    return [str(word) for word in (PROGRAM, *arguments)]


def attempt(*arguments, stdin=b"", **options):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    return subprocess.run(
        command(*arguments), input=data, capture_output=True, timeout=600 if IS_SANITIZED else 120, **options
    )


def termwise(*arguments, **options):
    done = attempt(*arguments, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def refusal(*arguments, status=1, **options):
    """The one message of a command that must fail."""
    done = attempt(*arguments, **options)
    assert done.returncode == status, done.stderr.decode()
    lines = done.stderr.decode().splitlines()
    assert lines[-1].startswith("termwise: ")
    return lines[-1]


def write(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def children(process):
    return [
        int(child) for path in Path(f"/proc/{process}/task").glob("*/children") for child in path.read_text().split()
    ]


def until_checkpoint(process):
    """A check is reported before its checkpoint is written, so this waits for the second."""
    checks = (line for line in process.stderr if b"on dev" in line)
    assert next(checks) and next(checks)


def losses(done):
    """Of a training, by update: on the batches since the last check, and on the dev set."""
    assert done.returncode == 0, done.stderr.decode()
    found = re.findall(r"update (\d+): loss ([\d.]+), on dev ([\d.]+)", done.stderr.decode())
    return {(int(update), side): float(loss) for update, *both in found for side, loss in enumerate(both)}


@pytest.fixture(scope="session")
def pairs():
    return [line.split("\t") for line in MEMORY.read_text(encoding="utf-8").splitlines()[1:]]


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    termwise("train", MEMORY, *EN_DE, "--out", folder)
    return folder


@pytest.fixture(scope="session")
def back(tmp_path_factory):
    """German to English."""
    folder = tmp_path_factory.mktemp("trained") / "back"
    termwise("train", MEMORY, "--from", "de", "--to", "en", "--out", folder, "--no-tune")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_caches(tmp_path_factory):
    """No test reads the user's caches or token, or reaches the Hub."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("HF_", "HUGGING", "TERMWISE_API_KEY", "TRANSFORMERS_")):
                patch.delenv(name)
        patch.setenv("TERMWISE_CACHE", str(tmp_path_factory.mktemp("conversions")))
        patch.setenv("HF_HOME", str(tmp_path_factory.mktemp("downloads")))
        patch.setenv("HF_HUB_OFFLINE", "1")
        yield


@pytest.fixture(scope="session")
def untrained(tmp_path_factory, pairs):
    """A Marian checkpoint with random weights."""
    folder = tmp_path_factory.mktemp("untrained") / "marian"
    checkpoints.disturb(checkpoints.marian(folder, pairs)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def plain_pairs(pairs):
    return [pair for pair in pairs if re.fullmatch(r"[A-Za-z ]{12,50}\.", pair[0])][:80]


@pytest.fixture(scope="session")
def trained(tmp_path_factory, pairs, plain_pairs):
    """A Marian checkpoint that knows its few sentences by heart."""
    folder = tmp_path_factory.mktemp("taught") / "marian"
    checkpoints.teach(checkpoints.marian(folder, pairs), folder, plain_pairs, 400).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """For neural training."""
    needs("TORCH")
    return write(tmp_path_factory.mktemp("corpus") / "toy.tsv", sentence_pairs(VERBS, 1500))


@pytest.fixture(scope="session")
def taught(tmp_path_factory, corpus):
    """Termwise's own neural model of that corpus."""
    folder = tmp_path_factory.mktemp("taught") / "model"
    termwise("train", corpus, *NEURAL, "--updates", 500, "--batch-tokens", 600, "--dropout", 0, "--out", folder)
    return folder


@pytest.fixture(scope="session", params=["libtorch", "cuda"])
def device(request):
    """The first is the code for a GPU, run on the CPU."""
    if request.param != "cpu":
        needs("TORCH")
    if request.param == "cuda" and "TERMWISE_TORCH" not in os.environ:
        pytest.skip("TERMWISE_TORCH does not name a termwise-torch for a GPU")
    return request.param


@pytest.fixture
def serve(tmp_path):
    """Starts a server. All those of one test have the same store."""
    return lambda *arguments, **options: Server(PROGRAM, "--store", tmp_path / "store.sqlite", *arguments, **options)


@pytest.fixture
def server(serve, model):
    with serve("--model", model) as running:
        yield running
