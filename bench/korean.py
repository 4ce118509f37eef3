"""Korean to English: the default recipe beside cdec, and the paper's Table 1."""

import json
import shutil
from pathlib import Path

import cdec
from harness import Bench, read_lines, row, run, write_lines

TECHDOCS = "ko-en-techdocs"
NEWS = ["wmt.train.en.xz", "abc-rural.train.en.xz", "abc-science.train.en.xz"]
# cdec's wide beam takes seconds a sentence, so the two decoders are compared on this many short ones.
COMPARED = 40


def train(bench: Bench, *options: object) -> tuple[Path, str]:
    model, training = bench.train(TECHDOCS, "ko", "en", *options, dev=1000, threads=2)
    return model, f"{training.wall:.0f} s on two cores, {training.megabytes:.0f} MB"


def compare_decoders(bench: Bench, peer: cdec.Cdec) -> None:
    """Both decoders make search errors, so the lines whose scores differ get a wider beam."""
    at = peer.folder
    lines = [line for line in read_lines(at / "input") if len(line.split()) <= 18][:COMPARED]
    files = ["--weights", at / "weights", "--lm", at / "arpa"]
    for pop_limit in (3000, 30000):
        text = write_lines(at / "short", lines)
        theirs = run("cdec", "-c", peer.config, "-w", at / "weights", "-K", pop_limit, "-k", 1, stdin=text)
        ours = bench.termwise("cdec", "decode", text, *files, "--beam", pop_limit, "--n-best", 1)
        bests = ([line.split(" ||| ") for line in done.output.splitlines()] for done in (ours, theirs))
        pairs = list(zip(*bests, strict=True))
        equal = [abs(float(a[-1]) - float(b[-1])) < 0.001 for a, b in pairs]
        ties = sum(same and a[1] != b[1] for same, (a, b) in zip(equal, pairs, strict=True))
        result = f"{sum(equal)} of {len(lines)} scores equal, {ties} of them with other words"
        times = f"{ours.cpu:.1f} s and {theirs.cpu:.1f} s"
        row(f"cdec's grammars, pop limit {pop_limit}", "Termwise and cdec", f"{result}; {times}")
        lines = [line for line, same in zip(lines, equal, strict=True) if not same]


def korean(bench: Bench) -> None:
    folder = bench.data / TECHDOCS
    output = bench.work / "output"
    model, cost = train(bench)
    row(f"{TECHDOCS}: training", "Termwise", cost)
    ours = bench.termwise("translate", "--model", model, folder / "test.ko", "-o", output)
    result = f"BLEU {bench.bleu(output, folder / 'test.en'):.2f}, {ours.cpu:.1f} s, {ours.megabytes:.0f} MB"
    row(f"{TECHDOCS}: translating", "Termwise", result)
    if not cdec.available():
        return

    def segmented(name: str) -> Path:
        text = write_lines(bench.work / "raw", read_lines(folder / name))
        lines = bench.termwise("segment", text, "--model", model).output.replace("+", " ").splitlines()
        return write_lines(bench.work / name, lines)

    peer = cdec.Cdec(bench.work / "cdec")
    peer.train(segmented("train.ko"), folder / "train.en")
    shutil.copy(bench.cdec_weights, peer.folder / "weights")
    extracting = peer.extract(segmented("test.ko"))
    compare_decoders(bench, peer)
    for pop_limit in (200, 30):
        decoding = peer.decode(pop_limit, output)
        times = f"{extracting:.0f} + {decoding:.0f} s ({(extracting + decoding) / ours.cpu:.0f} times)"
        bleu = bench.bleu(output, folder / "test.en")
        row(f"{TECHDOCS}: translating", f"cdec, pop limit {pop_limit}", f"BLEU {bleu:.2f}, {times}")


def table1(bench: Bench) -> None:
    folder = bench.data / TECHDOCS
    sets = {"dev": folder / "dev", "test": folder / "test", "ntrex128": bench.data / "ntrex128" / "test"}

    def scores(model: Path) -> str:
        results = []
        for name, prefix in sets.items():
            output = bench.work / "output"
            bench.termwise("translate", "--model", model, f"{prefix}.ko", "-o", output, threads=2)
            results.append(f"{name} {bench.bleu(output, prefix.with_suffix('.en')):.2f}")
        return ", ".join(results)

    def condition(recipe: str, name: str, *options: object, best_path: bool = False) -> None:
        model, cost = train(bench, "--preset", recipe, *options)
        row(name, recipe, f"{scores(model)}; {cost}")
        if best_path:
            manifest = json.loads((model / "manifest.json").read_text())
            manifest["morphemes"]["lattice"] = False
            (model / "manifest.json").write_text(json.dumps(manifest))
            row("the same model, best path only", recipe, scores(model))

    news = [word for name in NEWS for word in ("--mono", bench.data / "mono-en-news" / name)]
    condition("paper", "unsegmented, Model 4", "--aligner", "ibm4", "--no-markers", "--segmentation", "none")
    condition("paper", "segmented, Model 4", "--aligner", "ibm4", "--no-markers")
    condition("paper", "segmented, Model 4, markers", "--aligner", "ibm4")
    condition("paper", "segmented, all alignments, markers", best_path=True)
    condition("paper", "with mono-en-news", *news)
    condition("default", "the default recipe", best_path=True)
    condition("default", "with ko-en-ui", bench.data / "ko-en-ui" / "train")
    condition("default", "with mono-en-news", *news)
