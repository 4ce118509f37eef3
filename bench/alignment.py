"""Alignment error rate and speed on the Hansards."""

from collections.abc import Callable
from pathlib import Path

import giza
from cdec import fast_align
from harness import Bench, on_path, read_lines, row, run, write_lines

# The aligners' settings were chosen on this many gold pairs.
DEV_PAIRS = 100
HEURISTICS = {"grow-diag-final-and": "grow-diag-final-and", "intersection": "intersect"}


def error_rates(bench: Bench, links: Path) -> str:
    gold = read_lines(bench.data / "align-en-fr-hansards" / "test.gold")
    found = read_lines(links)[: len(gold)]

    def rate(first: int) -> float:
        files = [
            write_lines(bench.work / "found", found[first:]),
            "--gold",
            write_lines(bench.work / "gold", gold[first:]),
        ]
        return float(bench.score(*files, "--gold-base", 1)["alignment"]["error_rate"])

    return f"{rate(0):.2f} on all, {rate(DEV_PAIRS):.2f} on the last {len(gold) - DEV_PAIRS}"


def hansards(bench: Bench) -> tuple[Path, list[list[str]]]:
    """The gold pairs and then the others, as one file and as two lists."""
    folder = bench.data / "align-en-fr-hansards"
    english, french = (
        read_lines(folder / f"test.{side}") + read_lines(folder / f"train.{side}") for side in ("en", "fr")
    )
    corpus = write_lines(bench.work / "hansards", (f"{e} ||| {f}" for e, f in zip(english, french, strict=True)))
    return corpus, [english, french]


def alignment(bench: Bench) -> None:
    corpus, _ = hansards(bench)
    forward, backward, links = (bench.work / name for name in ("forward", "backward", "links"))

    def eflomal() -> float:
        return run("eflomal-align", "-i", corpus, "-f", forward, "-r", backward, "--overwrite").cpu

    peers: dict[str, tuple[str, Callable[[], float]]] = {
        "diagonal": ("fast_align", lambda: fast_align(corpus, forward, backward)),
        "hmm": ("eflomal-align", eflomal),
    }
    for method, (peer, run_peer) in peers.items():
        peer_cpu = run_peer() if on_path(peer, "atools") else None
        for heuristic, in_atools in HEURISTICS.items():
            what = f"Hansards error rate, {heuristic}"
            ours = bench.termwise(
                "align", corpus, "--tokenized", "--method", method, "--symmetrize", heuristic, "-o", links
            )
            row(what, f"Termwise {method}", f"{error_rates(bench, links)}; {ours.cpu:.1f} s, {ours.megabytes:.0f} MB")
            if peer_cpu:
                cpu = peer_cpu + run("atools", "-i", forward, "-j", backward, "-c", in_atools, stdout=links).cpu
                row(what, peer, f"{error_rates(bench, links)}; {cpu:.1f} s ({cpu / ours.cpu:.1f} times)")


def model4(bench: Bench) -> None:
    corpus, sides = hansards(bench)
    forward, backward, links = (bench.work / name for name in ("forward", "backward", "links"))
    what = "Hansards error rate, grow-diag-final-and"
    ours = bench.termwise("align", corpus, "--tokenized", "--method", "ibm4", "-o", links)
    row(what, "Termwise ibm4", f"{error_rates(bench, links)}; {ours.cpu:.1f} s, {ours.megabytes:.0f} MB")
    if giza.available():
        cpu = giza.align(sides, [forward, backward], bench.work)
        cpu += run("atools", "-i", forward, "-j", backward, "-c", "grow-diag-final-and", stdout=links).cpu
        row(what, "GIZA++", f"{error_rates(bench, links)}; {cpu:.0f} s ({cpu / ours.cpu:.1f} times)")


def samplers(bench: Bench) -> None:
    corpus, _ = hansards(bench)
    forward, backward, links = (bench.work / name for name in ("forward", "backward", "links"))
    for method in ("itg", "scfg"):
        for when, options in (("before sampling", ["--sweeps", "0"]), ("after sampling", [])):
            ours = bench.termwise("align", corpus, "--tokenized", "--method", method, "-o", links, *options)
            result = f"{error_rates(bench, links)}; {ours.cpu:.1f} s, {ours.megabytes:.0f} MB"
            row(f"Hansards error rate, {when}", f"Termwise {method}", result)
    if on_path("fast_align", "atools"):
        cpu = fast_align(corpus, forward, backward)
        cpu += run("atools", "-i", forward, "-j", backward, "-c", "grow-diag-final-and", stdout=links).cpu
        row("Hansards error rate, grow-diag-final-and", "fast_align", f"{error_rates(bench, links)}; {cpu:.1f} s")
