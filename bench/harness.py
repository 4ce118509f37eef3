"""Running and timing programs, and what every suite needs."""

import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

EN_DE = ["--from", "en", "--to", "de"]


@dataclass
class Run:
    cpu: float
    wall: float
    megabytes: float
    output: str
    messages: str


def run(*command: object, stdin: Path | None = None, stdout: Path | None = None) -> Run:
    """Times a command with its children. OpenMP programs get one thread, and GIZA++ the USER that it needs."""
    words = [str(word) for word in command]
    with (
        open(stdin or os.devnull, "rb") as source,
        open(stdout, "w+b") if stdout else tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
        tempfile.TemporaryFile() as figures,
    ):
        timer = [sys.executable, "-S", str(Path(__file__).with_name("timer.py")), str(figures.fileno())]
        environment = {"USER": "bench", **os.environ, "OMP_NUM_THREADS": "1"}
        process = subprocess.run(
            timer + words, stdin=source, stdout=output, stderr=errors, env=environment, pass_fds=[figures.fileno()]
        )
        figures.seek(0)
        output.seek(0)
        errors.seek(0)
        messages = errors.read().decode(errors="replace")
        if process.returncode:
            raise SystemExit(f"{' '.join(words)} failed:\n{messages[-2000:]}")
        text = "" if stdout else output.read().decode()
        cpu, wall, megabytes = map(float, figures.read().split())
    return Run(cpu, wall, megabytes, text, messages)


def on_path(*programs: str) -> bool:
    return all(shutil.which(program) for program in programs)


def read_lines(path: Path) -> list[str]:
    """Reads `path`, or else `path`.xz."""
    data = path.read_bytes() if path.exists() else lzma.decompress(Path(f"{path}.xz").read_bytes())
    return data.decode().removesuffix("\n").split("\n")


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def peer_tokens(path: Path) -> list[str]:
    """The lines as the peers get them: lower-cased 13a tokens."""
    tokenize = Tokenizer13a()
    return [tokenize(line.lower()) for line in read_lines(path)]


def row(what: str, system: str, result: str) -> None:
    print(f"| {what} | {system} | {result} |", flush=True)


@dataclass
class Bench:
    data: Path
    work: Path
    programs: Path
    cdec_weights: Path
    neural_model: str
    preset: str
    updates: int
    device: str
    gpu_python: str

    @property
    def has_gpu(self) -> bool:
        return self.device.startswith("cuda")

    @property
    def peer_device(self) -> str:
        return self.device if self.has_gpu else "cpu"

    @property
    def cores(self) -> int:
        return os.process_cpu_count() or 1

    def termwise(self, *arguments: object, threads: int = 1) -> Run:
        return run(self.programs / "termwise", *arguments, "--threads", threads)

    def score(self, *arguments: object) -> Any:
        return json.loads(self.termwise("score", *arguments, "--json").output)

    def bleu(self, hypothesis: Path, reference: Path) -> float:
        return float(
            self.score(hypothesis, "--ref", reference, "--to", reference.suffix[1:], "--lowercase")["bleu"]["score"]
        )

    def bleu_and_chrf(self, hypothesis: Path, reference: Path) -> str:
        scores = self.score(hypothesis, "--ref", reference, "--to", reference.suffix[1:])
        return f"BLEU {scores['bleu']['score']:.2f}, chrF {scores['chrf']['score']:.2f}"

    def neural_arguments(self) -> list[str]:
        return ["--model", self.neural_model, *EN_DE]

    def dev(self, corpus: str, lines: int) -> Path:
        """The prefix of a copy of the first lines of a dev set."""
        prefix = self.work / f"{corpus}-dev{lines}"
        for path in (self.data / corpus).glob("dev.??"):
            write_lines(Path(f"{prefix}{path.suffix}"), read_lines(path)[:lines])
        return prefix

    def train_neural(self, name: str, *arguments: object) -> Path:
        """On one thread, or on the GPU. A model that an earlier run has left is used again."""
        model = self.work / name
        if not model.exists():
            options = ["--engine", "neural", "--device", self.device, "--out", model]
            trained = self.termwise("train", *arguments, *options, threads=self.cores if self.has_gpu else 1)
            (self.work / f"{name}.log").write_text(trained.messages + trained.output)
        return model

    def train(
        self, corpus: str, source: str, target: str, *options: object, dev: int = 500, threads: int = 1
    ) -> tuple[Path, Run]:
        model = self.work / "model"
        languages = ["--from", source, "--to", target]
        arguments = [self.data / corpus / "train", *options, *languages, "--dev", self.dev(corpus, dev), "--out", model]
        return model, self.termwise("train", *arguments, threads=threads)
