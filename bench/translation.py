"""Training and translating: quality, speed, steadiness and threads."""

import shutil
from collections.abc import Callable
from statistics import median

import cdec
from harness import Bench, Run, read_lines, row, write_lines

MULTI30K = "en-de-multi30k"
TECHDOCS = "en-de-techdocs"


def against_cdec(bench: Bench, corpus: str) -> None:
    folder = bench.data / corpus
    output = bench.work / "output"
    model, training = bench.train(corpus, "de", "en")
    row(f"{corpus}: training", "Termwise", f"{training.cpu:.1f} s, {training.megabytes:.0f} MB")
    ours = bench.termwise("translate", "--model", model, folder / "test.de", "-o", output)
    result = f"BLEU {bench.bleu(output, folder / 'test.en'):.2f}, {ours.cpu:.2f} s, {ours.megabytes:.0f} MB"
    row(f"{corpus}: translating", "Termwise", result)
    if not cdec.available():
        return
    peer = cdec.Cdec(bench.work / "cdec")
    dev = bench.dev(corpus, 500)
    cpu = peer.train(folder / "train.de", folder / "train.en")
    cpu += peer.extract(dev.with_suffix(".de")) + peer.tune(dev.with_suffix(".en"), bench.cdec_weights)
    row(f"{corpus}: training", "cdec, one MIRA pass", f"{cpu:.0f} s ({cpu / training.cpu:.1f} times)")
    extracting = peer.extract(folder / "test.de")
    for pop_limit in (200, 30):
        decoding = peer.decode(pop_limit, output)
        times = f"{extracting:.0f} + {decoding:.0f} s ({(extracting + decoding) / ours.cpu:.0f} times)"
        row(
            f"{corpus}: translating",
            f"cdec, pop limit {pop_limit}",
            f"BLEU {bench.bleu(output, folder / 'test.en'):.2f}, {times}",
        )
    shutil.rmtree(peer.folder)


def multi30k(bench: Bench) -> None:
    against_cdec(bench, MULTI30K)


def techdocs(bench: Bench) -> None:
    against_cdec(bench, TECHDOCS)


def steadiness(bench: Bench) -> None:
    folder = bench.data / MULTI30K

    def test_bleu(*options: object) -> str:
        model, _ = bench.train(MULTI30K, "de", "en", *options, dev=125, threads=2)
        bench.termwise("translate", "--model", model, folder / "test.de", "-o", bench.work / "output", threads=2)
        return f"{bench.bleu(bench.work / 'output', folder / 'test.en'):.2f}"

    tuned = ", ".join(test_bleu("--seed", seed) for seed in range(1, 6))
    row("MERT on 125 sentences, five seeds", "Termwise", f"BLEU {tuned}; untuned {test_bleu('--no-tune')}")


def threads(bench: Bench) -> None:
    """Wall time; the median of three runs."""
    text = bench.data / TECHDOCS / "test.de"
    longer = write_lines(bench.work / "longer", read_lines(bench.data / "en-de-news" / "test.de"))
    model = bench.work / "model"
    jobs: dict[str, Callable[[int], Run]] = {
        f"{TECHDOCS}: training": lambda n: bench.train(TECHDOCS, "de", "en", threads=n)[1],
        f"{TECHDOCS}: translating": lambda n: bench.termwise("translate", "--model", model, text, threads=n),
        "en-de-news: translating": lambda n: bench.termwise("translate", "--model", model, longer, threads=n),
    }
    for what, job in jobs.items():
        one, two = (median(job(n).wall for _ in range(3)) for n in (1, 2))
        row(what, "Termwise, 1 and 2 threads", f"{one:.2f} s and {two:.2f} s ({one / two:.2f} times)")


def start_up(bench: Bench) -> None:
    model, _ = bench.train(TECHDOCS, "en", "de", "--no-tune", threads=2)
    line = write_lines(bench.work / "line", ["Both batteries are in the Table dialog."])
    glossary = write_lines(bench.work / "terms.tsv", ["battery\tAkku", "Table\tTabelle"])
    for name, options in (("no glossary", []), ("with a glossary", ["--glossary", glossary])):
        wall = median(bench.termwise("translate", "--model", model, line, *options).wall for _ in range(9))
        row("start to first translation", f"Termwise, {name}", f"{wall:.3f} s")
