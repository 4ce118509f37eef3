"""Target pieces a second in training, beside PyTorch's nn.Transformer with the same shape and size of batch."""

import io
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from harness import EN_DE, Bench, Run, read_lines, row
from translation import TECHDOCS

MERGES = {"tiny": 6000, "small": 10000, "base": 30000, "paper": 30000}
DROPOUT = 0.1
PEER_BATCHES = 100
# The paper's updates have this many pieces, in as many batches as that takes.
PAPER_UPDATE = 32000


def pieces_a_second(done: Run) -> int:
    return int(re.findall(r"at (\d+) target pieces", done.messages)[0])


@dataclass
class Race:
    """One preset, with one size of batch."""

    bench: Bench
    preset: str
    batch: int
    updates: int

    def arguments(self) -> list[object]:
        data = [self.bench.data / TECHDOCS / "train", *EN_DE, "--dev", self.bench.dev(TECHDOCS, 2)]
        how = ["--engine", "neural", "--annotation", "BASE", "--preset", self.preset, "--dropout", DROPOUT]
        size = ["--updates", self.updates, "--batch-tokens", self.batch]
        return ["train", *data, *how, *size, "--out", self.bench.work / "timed"]

    def termwise(self, *options: object) -> int:
        return pieces_a_second(self.bench.termwise(*self.arguments(), *options))

    def shape(self) -> dict[str, list[int]]:
        """Of the model that termwise() has left."""
        lines = self.bench.termwise("inspect", "model", "--model", self.bench.work / "timed").output.splitlines()
        return {line.split(":")[0]: [int(number) for number in re.findall(r"\d+", line)] for line in lines}

    def batches(self) -> list[tuple[list[list[int]], list[list[int]]]]:
        """Sources and targets. Pairs of a like length go together, so that PyTorch pads little."""
        import sentencepiece

        sides = [read_lines(self.bench.data / TECHDOCS / f"train.{language}") for language in ("en", "de")]
        model = io.BytesIO()
        options: Any = {"model_type": "bpe", "vocab_size": MERGES[self.preset], "split_digits": True, "minloglevel": 2}
        text = iter(sides[0] + sides[1])
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=text, model_writer=model, **options)
        segmenter = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
        pairs = zip(*(segmenter.encode(side, add_eos=True) for side in sides), strict=True)
        batches: list[tuple[list[list[int]], list[list[int]]]] = []
        size = self.batch
        for source, target in sorted(pairs, key=lambda pair: (len(pair[1]), len(pair[0]))):
            if (size := size + len(source) + len(target)) > self.batch:
                batches.append(([], []))
                size = len(source) + len(target)
            batches[-1][0].append(source)
            batches[-1][1].append(target)
        Random(1).shuffle(batches)
        return batches[:PEER_BATCHES]

    def peer_job(self) -> dict[str, Any]:
        is_paper = self.preset == "paper"
        delay = max(PAPER_UPDATE // self.batch, 1) if is_paper else 1
        job = {"shape": self.shape(), "batches": self.batches(), "dropout": DROPOUT, "is_paper": is_paper}
        return job | {"delay": delay}


class PyTorch:
    """It prepares in the background, and is timed when its result is asked for."""

    def __init__(self, race: Race, job: dict[str, Any], python: str, device: str, mode: str) -> None:
        path = race.bench.work / f"{race.preset}-{mode}.json"
        path.write_text(json.dumps(job))
        words = [python, str(Path(__file__).with_name("pytorch_trainer.py")), str(path), device, mode]
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        self.process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)

    def await_ready(self) -> None:
        assert self.process.stdout and self.process.stdout.readline(), "PyTorch has failed"

    def result(self) -> Any:
        return json.loads(self.process.communicate(b"\n")[0])


def training_speed(bench: Bench) -> None:
    import torch

    for preset, updates in {"tiny": 60, "small": 20, "paper": 1}.items():
        race = Race(bench, preset, 4000, updates)
        what = f"training the {preset} preset, target pieces a second"
        ours = race.termwise()
        row(what, "Termwise", str(ours))
        row(what, "Termwise, fp32", str(race.termwise("--no-mixed-precision")))
        job = race.peer_job()
        # Without the instructions, bfloat16 is so slow that only the smallest model can be timed.
        has_bfloat16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()
        for mode in ("fp32", "bf16") if has_bfloat16 or preset == "tiny" else ("fp32",):
            speed = PyTorch(race, job, sys.executable, "cpu", mode).result()["speed"]
            row(what, f"PyTorch, {mode}", f"{speed:.0f}; Termwise is {ours / speed:.2f} times as fast")
