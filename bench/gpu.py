"""Training and translating on a GPU, beside PyTorch, transformers and CTranslate2.

With --device libtorch the suites shrink and run on the CPU, which checks them and measures nothing of a GPU.
"""

import json
import subprocess
from pathlib import Path
from typing import Any

from harness import Bench, read_lines, row, run, write_lines
from neural import ENGLISH, sample, translate
from ranks import project
from training_speed import Race


def operations_a_target_piece(job: dict[str, Any]) -> float:
    """In the products with weights, forward and backward. Attention and the optimiser count for nothing."""
    shape = job["shape"]
    (width,), (inner,), (encoders, decoders) = shape["width"], shape["feed-forward"], shape["layers"]
    sources, targets = (sum(len(ids) for batch in job["batches"] for ids in batch[side]) for side in (0, 1))
    for_source = encoders * (4 * width + 2 * inner) + decoders * 2 * width
    for_target = decoders * (6 * width + 2 * inner) + shape["pieces"][1]
    return float(6 * width * (for_source * sources / targets + for_target))


def gpu_training(bench: Bench) -> None:
    sizes = {"paper": (32000, 500), "base": (16384, 1000)} if bench.has_gpu else {"tiny": (1000, 5)}
    for preset, (batch, updates) in sizes.items():
        race = Race(bench, preset, batch, updates)
        what = f"training the {preset} preset on {bench.device}, {batch} pieces a batch"
        ours = race.termwise("--device", bench.device)
        job = race.peer_job()
        peers = {mode: race.pytorch(job, bench.gpu_python, bench.peer_device, mode) for mode in ("bf16", "compiled")}
        operations, peak = ours * operations_a_target_piece(job), max(peer["peak"] for peer in peers.values())
        share = f"{operations / 1e12:.1f} TFLOP/s, {operations / peak:.0%} of a large product's {peak / 1e12:.1f}"
        row(what, "Termwise", f"{ours} target pieces a second; {share}")
        for mode, peer in peers.items():
            row(what, f"PyTorch, {mode}", f"{peer['speed']:.0f}; Termwise is {ours / peer['speed']:.2f} times as fast")
        targets = sum(len(ids) for _, side in job["batches"] for ids in side) / len(job["batches"])
        project(what, targets / ours, job["shape"])


def gpu_translation(bench: Bench) -> None:
    """Each system is timed once its model is loaded."""

    def peer(*arguments: object) -> str:
        return run(bench.gpu_python, Path(__file__).with_name("neural_peers.py"), *arguments).output

    def report(system: str, lines: list[str], seconds: float) -> None:
        scores = bench.bleu_and_chrf(write_lines(bench.work / "output", lines), reference)
        row(what, system, f"{seconds:.2f} s, {seconds / ours:.2f} times Termwise's; {scores}")

    count = len(read_lines(bench.data / ENGLISH["news"])) if bench.has_gpu else 20
    text, reference = sample(bench, ENGLISH["news"], count), sample(bench, "en-de-news/test.de", count)
    reference = reference.rename(bench.work / "reference.de")
    what = f"{count} lines of newstest2016 on {bench.device}, beam 4"
    options = ["--beam", 4, "--device", bench.device]
    word = write_lines(bench.work / "word", ["Hello"])
    start = min(translate(bench, word, *options, threads=bench.cores).wall for _ in range(3))
    done = translate(bench, text, *options, threads=bench.cores)
    ours = done.wall - start
    row("start to first translation", "Termwise", f"{start:.2f} s")
    report("Termwise", done.output.split("\n")[:-1], ours)

    batches = (32, 128, 512) if bench.has_gpu else (32,)
    peer("cut", bench.neural_model, text)
    runs = {"transformers": [peer("generate", bench.neural_model, text, bench.peer_device, size) for size in batches]}
    if subprocess.run([bench.gpu_python, "-c", "import ctranslate2"], capture_output=True).returncode == 0:
        folder = bench.work / "ctranslate2-gpu"
        peer("convert", bench.neural_model, folder, "float16")
        runs["CTranslate2"] = [peer("translate", folder, text, [4, size, 1, 0], bench.peer_device) for size in batches]
    for system, outputs in runs.items():
        size, best = min(zip(batches, map(json.loads, outputs), strict=True), key=lambda each: each[1]["seconds"])
        report(f"{system}, batch {size}", best["lines"], best["seconds"])
