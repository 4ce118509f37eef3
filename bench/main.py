"""Measures Termwise beside each peer that is on PATH, and prints a Markdown table. See docs/benchmarks.md."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from alignment import alignment, model4, samplers
from features import streaming, time_formats, time_learning, time_tools, time_translating
from files import large_glossary, large_tmx, samples
from glossary_paper import glossary_paper
from gpu import gpu_training, gpu_translation
from harness import Bench, row
from korean import korean, table1
from language_model import language_model, large_language_model
from large_corpus import large_corpus, large_corpus_tenth
from mining import mining
from morphemes import morphemes
from neural import marian_speed, neural_quality, neural_speed
from neural_terms import neural_terms
from neural_training import fine_tuning, invented_terms, neural_multi30k, published_multi30k
from ranks import ranks_killed, ranks_multi30k, ranks_speed, ranks_translating
from recasing import recasing
from serving import python_module, server_latency, server_throughput
from strain import kills, mixed_load
from tags import tags
from terms import terms
from training_speed import training_speed
from translation import multi30k, start_up, steadiness, techdocs, threads

SUITES: list[Callable[[Bench], None]] = [
    time_translating,
    time_learning,
    time_tools,
    time_formats,
    streaming,
    multi30k,
    techdocs,
    korean,
    table1,
    steadiness,
    threads,
    start_up,
    recasing,
    terms,
    alignment,
    model4,
    samplers,
    morphemes,
    language_model,
    large_language_model,
    neural_quality,
    neural_speed,
    marian_speed,
    neural_terms,
    glossary_paper,
    neural_multi30k,
    invented_terms,
    fine_tuning,
    mining,
    training_speed,
    published_multi30k,
    ranks_speed,
    ranks_translating,
    ranks_multi30k,
    ranks_killed,
    large_corpus_tenth,
    large_corpus,
    samples,
    tags,
    large_tmx,
    large_glossary,
    server_throughput,
    server_latency,
    python_module,
    mixed_load,
    kills,
]
GPU_SUITES = [gpu_training, gpu_translation]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("data", type=Path, help="folder of data sets")
    parser.add_argument(
        "--only", nargs="+", choices=[suite.__name__ for suite in SUITES + GPU_SUITES], help="suites to run"
    )
    parser.add_argument("--cdec-weights", type=Path, help="where cdec's tuning starts (default: DATA/../cdec.weights)")
    parser.add_argument("--neural-model", default="Helsinki-NLP/opus-mt-en-de", help="English to German (%(default)s)")
    parser.add_argument("--preset", default="tiny", help="for each system of glossary_paper (%(default)s)")
    parser.add_argument("--updates", type=int, default=1500, help="the same (%(default)s)")
    parser.add_argument("--device", default="cpu", help="for neural training and the GPU's suites (%(default)s)")
    parser.add_argument("--gpu-python", default=sys.executable, help="a Python whose PyTorch has CUDA, for the peers")
    parser.add_argument("--keep", type=Path, help="work in this folder, and reuse the neural models that it holds")
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    if arguments.device == "cpu" and any(suite.__name__ in (arguments.only or []) for suite in GPU_SUITES):
        parser.error("the GPU's suites need --device")
    data = arguments.data.resolve()
    row("what", "system", "result")
    row("---", "---", "---")
    for suite in SUITES + (GPU_SUITES if arguments.device != "cpu" else []):
        if suite.__name__ in (arguments.only or [suite.__name__]):
            with tempfile.TemporaryDirectory() as work:
                os.environ["TERMWISE_CACHE"] = f"{work}/cache"
                weights = arguments.cdec_weights or data.parent / "cdec.weights"
                folder = arguments.keep or Path(work)
                folder.mkdir(exist_ok=True)
                neural = (
                    arguments.neural_model,
                    arguments.preset,
                    arguments.updates,
                    arguments.device,
                    arguments.gpu_python,
                )
                suite(Bench(data, folder, arguments.programs, weights, *neural))


if __name__ == "__main__":
    main()
