"""Training and translating under mpirun."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from conftest import (
    EN_DE,
    GLOSSARY,
    IS_SANITIZED,
    MEMORY,
    NEURAL,
    attempt,
    children,
    command,
    losses,
    needs,
    until_checkpoint,
    write,
)

# On this machine alone, through shared memory.
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--host", "localhost:8"]
MPIRUN += ["--mca", "pml", "ob1", "--mca", "btl", "self,sm", "--mca", "mpi_yield_when_idle", "1"]
if IS_SANITIZED:
    # Open MPI would write over the sanitizer's own mmap(), and keeps some memory to the end.
    MPIRUN += ["--mca", "memory", "^patcher", "-x", f"ASAN_OPTIONS={os.environ['ASAN_OPTIONS']}:detect_leaks=0"]
PLAIN = [*NEURAL, "--dropout", 0, "--no-mixed-precision"]


def on_ranks(count, *arguments):
    needs("MPI")
    return [*MPIRUN, "-n", str(count), *command(*arguments)]


def finish(words, stdin=b"", **options):
    return subprocess.run(words, input=stdin, capture_output=True, timeout=120, **options)


@pytest.mark.parametrize("recipe", [[], ["--base"]], ids=["new", "tuned"])
def test_two_ranks_have_the_losses_of_one(corpus, untrained, tmp_path, recipe):
    arguments = ["train", corpus, *PLAIN, *recipe, *[untrained] * len(recipe), "--updates", 50, "--batch-tokens", 600]
    alone = attempt(*arguments, "--out", tmp_path / "one")
    together = finish(on_ranks(2, *arguments, "--out", tmp_path / "two"))
    assert losses(together) == pytest.approx(losses(alone), abs=1e-4) and (50, 0) in losses(together)
    assert together.stdout.count(b"dev BLEU") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["one", "two"]


def test_a_rank_may_have_no_example(corpus, tmp_path):
    arguments = ["train", corpus, *PLAIN, "--updates", 6, "--batch-tokens", 1, "--out", tmp_path / "model"]
    assert losses(finish(on_ranks(2, *arguments))) == pytest.approx(losses(attempt(*arguments)), abs=1e-4)


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except FileNotFoundError:
        return False


@pytest.mark.parametrize(("rank", "is_trainer", "then"), [(1, False, 3), (0, True, 1)])
def test_a_killed_rank_ends_the_job_which_goes_on_with_other_ranks(corpus, tmp_path, rank, is_trainer, then):
    arguments = ["train", corpus, *PLAIN, "--updates", 50, "--batch-tokens", 600, "--out"]
    with subprocess.Popen(on_ranks(2, *arguments, tmp_path / "model"), stderr=subprocess.PIPE) as job:
        until_checkpoint(job)
        ranks = sorted(children(job.pid))
        trainers = [children(parent)[0] for parent in ranks]
        os.kill((trainers if is_trainer else ranks)[rank], signal.SIGKILL)
        reported = re.findall(rb"update (\d+): loss", job.communicate(timeout=30)[1])
    # mpirun does not wait for the trainers, which are killed with their parents.
    deadline = time.monotonic() + 3
    while any(map(is_running, trainers)) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert job.returncode != 0 and not any(map(is_running, ranks + trainers))
    resumed = finish(on_ranks(then, *arguments, tmp_path / "model"))
    assert losses(resumed) == pytest.approx(losses(attempt(*arguments, tmp_path / "whole")), abs=1e-4)
    # Only the check that was being saved may be lost.
    assert int(re.findall(rb"going on from update (\d+)", resumed.stderr)[0]) >= int([3, 3, *reported][-2])


@pytest.mark.parametrize("ranks", [2, 3])
def test_shared_lines_keep_their_order_and_their_report(model, pairs, tmp_path, ranks):
    lines = [f"{source} {i}" if i % 7 else source * (i % 2) for i, (source, _) in enumerate(pairs * 40)][:6500]
    terms = write(tmp_path / "terms", ("the\tQuorg" if i % 100 == 1 else "" for i in range(len(lines))))
    arguments = ["translate", write(tmp_path / "a.txt", lines), "--model", model, "--glossary", GLOSSARY]
    arguments += ["--terms", terms, "--memory", MEMORY, "--beam", 2, "--report"]
    alone, together = attempt(*arguments, tmp_path / "one"), finish(on_ranks(ranks, *arguments, tmp_path / "many"))
    assert (together.returncode, together.stdout, together.stderr) == (0, alone.stdout, alone.stderr)
    assert (tmp_path / "many").read_text() == (tmp_path / "one").read_text()


def test_standard_input_and_a_folder_are_shared(taught, tmp_path):
    arguments = ["translate", "--model", taught, "--n-best", 2]
    assert finish(on_ranks(2, *arguments), b"Open the lid.").stdout == attempt(*arguments, stdin="Open the lid.").stdout
    (tmp_path / "in").mkdir()
    write(tmp_path / "in" / "a.md", ["# Open the lid with the lever.", "", "Close the *tank* with the key."])
    write(tmp_path / "in" / "broken.po", ['msgid "'])
    arguments = ["translate", tmp_path / "in", "--model", taught, "-o"]
    assert b"translated 1 files" in finish(on_ranks(2, *arguments, tmp_path / "two")).stderr
    attempt(*arguments, tmp_path / "one")
    assert (tmp_path / "two" / "a.md").read_text() == (tmp_path / "one" / "a.md").read_text()


def test_ranks_that_disagree_are_refused(model, corpus, tmp_path):
    def cause(first, second):
        done = finish([*on_ranks(1, *first), ":", "-n", "1", *command(*second)], b"Hello")
        assert done.returncode != 0 and not done.stdout
        return done.stderr.decode()

    translating = ["translate", "--model", model]
    assert "another glossary" in cause(translating, [*translating, "--glossary", GLOSSARY])
    training = ["train", corpus, *NEURAL, "--out"]
    assert "the same --out" in cause([*training, tmp_path / "a"], [*training, tmp_path / "b"])


def test_a_failure_on_the_first_rank_ends_the_job_with_its_cause(corpus, model, tmp_path):
    for arguments, cause in (
        (["train", tmp_path / "absent.tsv", *NEURAL, "--out", tmp_path / "model"], b"absent.tsv"),
        (["train", corpus, *EN_DE, "--out", tmp_path / "model"], b"several ranks needs --engine neural"),
        (["translate", tmp_path / "absent.txt", "--model", model], b"absent.txt: cannot open"),
    ):
        done = finish(on_ranks(2, *arguments))
        assert done.returncode != 0 and cause in done.stderr
    assert not list(tmp_path.iterdir())


def test_without_mpi_only_several_ranks_fail(model, tmp_path):
    environment = os.environ | {"TERMWISE_MPI": str(tmp_path / "absent.so")}
    arguments = ["translate", "--model", model]
    assert b"several ranks need MPI" in finish(on_ranks(2, *arguments), env=environment).stderr
    assert finish(on_ranks(1, *arguments), b"Hello", env=environment).returncode == 0
