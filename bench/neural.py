"""The neural runtime beside transformers and CTranslate2."""

import importlib.util
import json
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

from harness import Bench, Run, read_lines, row, run, write_lines

ENGLISH = {"news": "en-de-news/test.en", "manuals": "en-de-techdocs/test.en"}
CHINESE = {"news": "ntrex128/test.zh", "manuals": "zh-en-techdocs/test.zh"}
BATCHES = (16, 32, 64)
FIXED_LENGTH = 25
# Seconds and megabytes for a text, a beam, a number of threads, and whether lines come one at a time.
Timer = Callable[[Path, int, int, bool], tuple[float, float]]


def peer(*arguments: object) -> Run:
    return run(sys.executable, Path(__file__).with_name("neural_peers.py"), *arguments)


def converted(bench: Bench, model: object, *texts: Path) -> Path | None:
    """CTranslate2's copy of the model, if it is installed."""
    if not importlib.util.find_spec("ctranslate2"):
        return None
    peer("convert", model, bench.work / "ctranslate2")
    peer("cut", model, *texts)
    return bench.work / "ctranslate2"


def sample(bench: Bench, name: str, lines: int) -> Path:
    """Lines from all over a test set."""
    text = read_lines(bench.data / name)
    return write_lines(bench.work / f"{name.replace('/', '-')}.{lines}", text[:: len(text) // lines][:lines])


def translate(bench: Bench, text: Path, *options: object, threads: int = 1) -> Run:
    return bench.termwise("translate", text, *bench.neural_arguments(), *options, threads=threads)


def line_by_line(bench: Bench, text: Path, beam: int, threads: int) -> float:
    """Sends each line through a pipe once the last is answered."""
    words = [bench.programs / "termwise", "translate", *bench.neural_arguments(), "--beam", beam, "--threads", threads]
    with subprocess.Popen(list(map(str, words)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        assert process.stdin and process.stdout
        lines, times = read_lines(text), []
        for line in [lines[0], *lines]:
            process.stdin.write(f"{line}\n".encode())
            while not process.stdout.read(1 << 16).endswith(b"\n") and process.poll() is None:
                pass
            times.append(time.perf_counter())
    return times[-1] - times[0]


def race(bench: Bench, model: object, sets: dict[str, str], lines: int, timer: Timer, length: int = 0) -> None:
    texts = {
        (name, alone): sample(bench, sets[name], 30 if alone else lines) for name in sets for alone in (False, True)
    }
    folder = converted(bench, model, *texts.values())
    for ((name, alone), text), beam, threads in product(texts.items(), (4, 1), (1, 2)):
        what = f"{name}, {'one at a time' if alone else 'a file'}, beam {beam}, threads {threads}"
        seconds, megabytes = timer(text, beam, threads, alone)
        row(what, "Termwise", f"{seconds:.2f} s" + ("" if alone else f", {megabytes:.0f} MB"))
        if folder:
            # For one sentence, a second thread can slow CTranslate2 down.
            settings = [(1, fewer) for fewer in range(1, threads + 1)] if alone else [(b, threads) for b in BATCHES]
            runs = {s: peer("translate", folder, text, [beam, *s, length]) for s in settings}
            best, setting = min((json.loads(done.output)["seconds"], s) for s, done in runs.items())
            result = f"{best:.2f} s, {runs[setting].megabytes:.0f} MB, {best / seconds:.2f} times"
            row(what, "CTranslate2, batch {}, threads {}".format(*setting), result)


def neural_speed(bench: Bench) -> None:
    def timer(text: Path, beam: int, threads: int, alone: bool) -> tuple[float, float]:
        if alone:
            return line_by_line(bench, text, beam, threads), 0
        done = translate(bench, text, "--beam", beam, threads=threads)
        return done.wall, done.megabytes

    one = sample(bench, ENGLISH["news"], 1)
    walls = sorted(translate(bench, one).wall for _ in range(7))
    row("start to first translation", "Termwise", f"{walls[3]:.3f} s")
    race(bench, bench.neural_model, ENGLISH, 250, timer)


def marian_speed(bench: Bench) -> None:
    """OPUS-MT's size and vocabulary, with random weights and a fixed length of output."""
    model = bench.work / "marian"
    peer("random_marian", bench.data / "opus-mt-zh-en-config", model)

    def timer(text: Path, beam: int, threads: int, alone: bool) -> tuple[float, float]:
        probe = bench.programs / "neural_probe"
        done = run(probe, "time", model, beam, 1 if alone else 10000, threads, FIXED_LENGTH, stdin=text)
        return float(done.output), done.megabytes

    word = write_lines(bench.work / "word", ["你好"])
    walls = sorted(bench.termwise("translate", word, "--model", model).wall for _ in range(7))
    row("start to first translation", "Termwise", f"{walls[3]:.3f} s")
    comparison(bench, model, sample(bench, CHINESE["news"], 5), 5)
    race(bench, model, CHINESE, 128, timer, FIXED_LENGTH)


def comparison(bench: Bench, model: object, text: Path, lines: int) -> None:
    found = json.loads(peer("compare", model, text, bench.programs / "neural_probe").output)
    result = f"logits within {found['largest']:.1e}; the same greedy output for {found['same']} of {lines} lines"
    row("fp32 against transformers", "Termwise", result)


def neural_quality(bench: Bench) -> None:
    comparison(bench, bench.neural_model, sample(bench, ENGLISH["news"], 30), 30)
    text = write_lines(bench.work / "test.en", read_lines(bench.data / ENGLISH["news"]))
    translate(bench, sample(bench, ENGLISH["news"], 1))
    done = translate(bench, text, threads=2)
    outputs = {"Termwise": (done.output.split("\n")[:-1], done.wall)}
    if folder := converted(bench, bench.neural_model, text):
        found = json.loads(peer("translate", folder, text, [4, 32, 2, 0]).output)
        outputs["CTranslate2"] = found["lines"], found["seconds"]
    for system, (lines, seconds) in outputs.items():
        scores = bench.bleu_and_chrf(write_lines(bench.work / "output", lines), bench.data / "en-de-news/test.de")
        row("newstest2016, int8, beam 4, two threads", system, f"{scores}, {seconds:.0f} s")
