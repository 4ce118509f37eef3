"""Several ranks on one machine, each with one thread, and what that suggests for many GPUs."""

import os
import re
import signal
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from harness import Bench, Run, read_lines, row, run
from intervals import resampled_bleu, with_interval
from neural import ENGLISH, sample
from terms import translate
from training_speed import Race, pieces_a_second

MULTI30K_MINUTES = 15
# Assumed: the bytes a second that a ring of GPUs carries, and the seconds that each hop adds to a collective.
LINKS = {8: ("NVLink", 300e9, 3e-6), 64: ("InfiniBand, 400 Gb/s for each GPU", 150e9, 5e-6)}


def on_ranks(bench: Bench, count: int, *arguments: object) -> list[str]:
    words = ["mpirun", "--allow-run-as-root", "-n", count, bench.programs / "termwise", *arguments, "--threads", 1]
    return list(map(str, words))


def exposed_seconds(shape: dict[str, list[int]], gpus: int) -> float:
    """What an update waits for: the sum of the embeddings' gradient, that of the norm, and all the new values."""
    _, bandwidth, latency = LINKS[gpus]
    floats = shape["pieces"][0] * shape["width"][0] + shape["parameters"][0]
    return 4 * floats / bandwidth + 4 * (gpus - 1) * latency


def project(what: str, step: float, shape: dict[str, list[int]]) -> None:
    """Each GPU keeps its batch. The rest of the gradient is taken to be summed during the backward pass."""
    for gpus, (link, _, _) in LINKS.items():
        exposed = exposed_seconds(shape, gpus)
        result = f"{step / (step + exposed):.0%}: {1000 * step:.1f} ms measured, {1000 * exposed:.1f} ms of waiting"
        row(f"{what}: projected efficiency", f"{gpus} GPUs on {link}", result)


def ranks_speed(bench: Bench) -> None:
    """Medians of three rounds. Two trainings side by side show what the machine allows."""

    def speed(race: Race, count: int) -> int:
        return pieces_a_second(run(*on_ranks(bench, count, *race.arguments())))

    def side_by_side(race: Race) -> int:
        (bench.work / "beside").mkdir(exist_ok=True)
        with ThreadPoolExecutor(2) as pool:
            return sum(pool.map(Race.termwise, [race, replace(race, bench=replace(bench, work=bench.work / "beside"))]))

    race = Race(bench, "tiny", 4096, 100)
    doubled = replace(race, batch=2 * race.batch)
    rounds = [(speed(race, 1), speed(race, 2), speed(doubled, 2), side_by_side(race)) for _ in range(3)]
    one, *others = map(statistics.median, zip(*rounds, strict=True))
    what = f"training the {race.preset} preset, target pieces a second"
    row(what, "one rank", f"{one:.0f}")
    systems = ["two ranks, the same batch", "two ranks, that batch each", "two trainings side by side"]
    for system, found in zip(systems, others, strict=True):
        row(what, system, f"{found:.0f}; {found / one:.2f} times")


def ranks_translating(bench: Bench) -> None:
    def on(count: int, text: Path) -> Run:
        return run(*on_ranks(bench, count, "translate", text, *bench.neural_arguments()))

    on(1, sample(bench, ENGLISH["news"], 1))
    one, two = (on(count, sample(bench, ENGLISH["news"], 1000)) for count in (1, 2))
    result = f"{two.wall:.1f} s, {one.wall / two.wall:.2f} times one rank; the same text: {one.output == two.output}"
    row("1,000 lines of newstest2016, with starting", "two ranks", result)


def ranks_multi30k(bench: Bench) -> None:
    folder, model = bench.data / "en-de-multi30k", bench.work / "multi30k-ranks"
    data = [folder / "train", "--from", "de", "--to", "en", "--dev", bench.dev(folder.name, 300), "--out", model]
    done = run(*on_ranks(bench, 2, "train", *data, "--engine", "neural", "--max-minutes", MULTI30K_MINUTES))
    scores = resampled_bleu(translate(bench, model, folder / "test.de")[0], read_lines(folder / "test.en"))
    preset = re.findall(r"the (\w+) preset", done.messages)[0]
    row(
        f"Multi30k German to English, {done.wall / 60:.1f} minutes: BLEU", f"two ranks, {preset}", with_interval(scores)
    )


def ranks_killed(bench: Bench) -> None:
    arguments = Race(bench, "tiny", 4096, 200).arguments()
    with subprocess.Popen(on_ranks(bench, 2, *arguments), stderr=subprocess.PIPE, text=True) as job:
        assert job.stderr
        checks = (int(found[1]) for line in job.stderr if (found := re.search(r"update (\d+): loss", line)))
        last = [next(checks) for _ in range(5)][-1]
        time.sleep(0.2)
        os.kill(int(Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()[-1]), signal.SIGKILL)
        start = time.perf_counter()
        last = max([last, *checks])
    seconds = time.perf_counter() - start
    resumed = re.findall(r"going on from update (\d+)", run(*on_ranks(bench, 1, *arguments)).messages)[0]
    result = (
        f"the job ends in {seconds:.1f} s; the last check was at update {last}, and one rank goes on from {resumed}"
    )
    row("a rank is killed", "two ranks", result)
