"""Training and translating on a GPU, beside PyTorch, transformers and CTranslate2.

With --device libtorch the suites shrink and run on the CPU, which checks them and measures nothing of a GPU.
"""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness import Bench, read_lines, row, run, write_lines
from neural import translate
from ranks import project
from training_speed import PyTorch, Race

# The preset, the pieces in a batch, and Termwise's updates.
SIZES = [("paper", 32000, 800), ("base", 16384, 1200)]
MODES = ["bf16", "compiled"]
NEWS = ["en-de-news/dev", "en-de-news/test", "ntrex128/test"]
PYTHON_PROGRAM = """
import json, sys, time
sys.path.insert(0, sys.argv[1])
import termwise
translator = termwise.Translator(sys.argv[2], source_lang="en", target_lang="de", device=sys.argv[3])
lines = open(sys.argv[4]).read().split("\\n")[:-1]
translator.translate(lines[0])
start = time.perf_counter()
found = translator.translate(lines, beam=4)
print(json.dumps({"seconds": time.perf_counter() - start, "lines": list(map(str, found))}))
"""


def operations_a_target_piece(job: dict[str, Any]) -> float:
    """In the products with weights, forward and backward. Attention and the optimiser count for nothing."""
    shape = job["shape"]
    (width,), (inner,), (encoders, decoders) = shape["width"], shape["feed-forward"], shape["layers"]
    sources, targets = (sum(len(ids) for batch in job["batches"] for ids in batch[side]) for side in (0, 1))
    for_source = encoders * (4 * width + 2 * inner) + decoders * 2 * width
    for_target = decoders * (6 * width + 2 * inner) + shape["pieces"][1]
    return float(6 * width * (for_source * sources / targets + for_target))


def prepare(bench: Bench, preset: str, batch: int, updates: int) -> tuple[Race, dict[str, Any], dict[str, PyTorch]]:
    race = Race(bench, preset, batch, updates)
    replace(race, updates=1).termwise("--device", bench.device)
    job = race.peer_job()
    return race, job, {mode: PyTorch(race, job, bench.gpu_python, bench.peer_device, mode) for mode in MODES}


def gpu_training(bench: Bench) -> None:
    entries = [prepare(bench, *size) for size in (SIZES if bench.has_gpu else [("tiny", 1000, 5)])]
    for _, _, waiting in entries:
        for each in waiting.values():
            each.await_ready()
    for race, job, waiting in entries:
        what = f"training the {race.preset} preset on {bench.device}, {race.batch} pieces a batch"
        ours = race.termwise("--device", bench.device)
        peers = {mode: each.result() for mode, each in waiting.items()}
        operations, peak = ours * operations_a_target_piece(job), max(peer["peak"] for peer in peers.values())
        share = f"{operations / 1e12:.1f} TFLOP/s, {operations / peak:.0%} of a large product's {peak / 1e12:.1f}"
        row(what, "Termwise", f"{ours} target pieces a second; {share}")
        for mode, peer in peers.items():
            row(what, f"PyTorch, {mode}", f"{peer['speed']:.0f}; Termwise is {ours / peer['speed']:.2f} times as fast")
        targets = sum(len(ids) for _, side in job["batches"] for ids in side) / len(job["batches"])
        project(what, targets / ours, job["shape"])


def gpu_translation(bench: Bench) -> None:
    """Each system is timed once its model is loaded and has translated a line. The peers are given pieces."""

    def peer(*arguments: object) -> str:
        return run(bench.gpu_python, Path(__file__).with_name("neural_peers.py"), *arguments).output

    def report(system: str, lines: list[str], seconds: float) -> None:
        scores = bench.bleu_and_chrf(write_lines(bench.work / "output", lines), reference)
        row(what, system, f"{seconds:.2f} s, {seconds / ours:.2f} times Termwise's; {scores}")

    def news(language: str) -> Path:
        lines = [line for name in NEWS for line in read_lines(bench.data / f"{name}.{language}")]
        return write_lines(bench.work / f"news.{language}", lines[: None if bench.has_gpu else 20])

    text, reference = news("en"), news("de")
    what = f"{len(read_lines(text))} lines of news on {bench.device}, beam 4"
    arguments = [bench.programs.parent / "python", bench.neural_model, bench.device, text]
    options = ["--beam", 4, "--device", bench.device]
    word = write_lines(bench.work / "word", ["Hello"])
    start, whole = [translate(bench, each, *options, threads=bench.cores).wall for each in (word, word, text)][1:]
    row(what, "the command, from its start", f"{whole:.2f} s, and {start:.2f} s for one word")
    own = json.loads(run(sys.executable, "-c", PYTHON_PROGRAM, *arguments).output)
    ours = own["seconds"]
    report("Termwise", own["lines"], ours)

    batches = (256, 1024) if bench.has_gpu else (32,)
    peer("cut", bench.neural_model, text)
    runs = {"transformers": [peer("generate", bench.neural_model, text, bench.peer_device, size) for size in batches]}
    if subprocess.run([bench.gpu_python, "-c", "import ctranslate2"], capture_output=True).returncode == 0:
        folder = bench.work / "ctranslate2-gpu"
        peer("convert", bench.neural_model, folder, "float16")
        runs["CTranslate2"] = [peer("translate", folder, text, [4, size, 1, 0], bench.peer_device) for size in batches]
    for system, outputs in runs.items():
        size, best = min(zip(batches, map(json.loads, outputs), strict=True), key=lambda each: each[1]["seconds"])
        report(f"{system}, batch {size}", best["lines"], best["seconds"])
