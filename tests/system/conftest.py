"""These tests run the built program, as a user does."""

import os
import subprocess
from pathlib import Path

import pytest

import checkpoints
from servers import Server

ROOT = Path(__file__).parents[2]
PROGRAM = ROOT / "build" / "bin" / "termwise"
EXAMPLES = ROOT / "examples"
MEMORY = EXAMPLES / "memory.tsv"
GLOSSARY = EXAMPLES / "glossary.csv"
EN_DE = ["--from", "en", "--to", "de"]


def command(*arguments):
    return [str(word) for word in (PROGRAM, *arguments)]


def attempt(*arguments, stdin=b"", **options):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    return subprocess.run(command(*arguments), input=data, capture_output=True, timeout=120, **options)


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


@pytest.fixture
def serve(tmp_path):
    """Starts a server. All those of one test have the same store."""
    return lambda *arguments, **options: Server(PROGRAM, "--store", tmp_path / "store.sqlite", *arguments, **options)


@pytest.fixture
def server(serve, model):
    with serve("--model", model) as running:
        yield running
