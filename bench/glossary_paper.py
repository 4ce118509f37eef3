"""Tables 1 to 3 of Wang et al. (2020): each way to annotate terms, with the paper's annotation alone."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import Bench, read_lines, row
from intervals import rate, resampled_bleu, with_interval
from terms import translate

SYSTEMS = {
    ("zh", "en"): ["BASE", "T&M&E", "T", "R", "T&R", "T&M", "R&E", "M&E"],
    ("en", "de"): ["BASE", "T&M&E"],
}
# Some prepare their text while others have the GPU.
SYSTEMS_ON_A_GPU = 5
KINDS = ["techdocs", "news"]


def term_rates(what: str, system: str, lines: list[list[Any]]) -> None:
    kept = [[term["how"] != "missed" for term in line] for line in lines if line]
    phrases = [is_kept for line in kept for is_kept in line]
    sentences = rate(sum(map(all, kept)), len(kept))
    row(what, system, f"{rate(sum(phrases), len(phrases))} phrases; {sentences} sentences")


def report(bench: Bench, pair: tuple[str, str], kind: str, glossary: Path, models: dict[str, Path]) -> None:
    name = f"{pair[0]}-{pair[1]}-{kind}"
    text, references = bench.data / name / f"test.{pair[0]}", read_lines(bench.data / name / f"test.{pair[1]}")
    base: dict[str, Any] = {}
    for system, model in models.items():
        outputs, reports = translate(bench, model, text, "--glossary", glossary, "--no-enforce")
        terms = [found["terms"] for found in reports]
        term_rates(f"{name}: terms", system, terms)
        unequal = [[term for term in line if term["source"].lower() != term["target"].lower()] for line in terms]
        term_rates(f"{name}: terms whose sides differ", system, unequal)
        literal = [t["target"].lower() in out.lower() for line, out in zip(terms, outputs, strict=True) for t in line]
        row(f"{name}: targets as substrings", system, rate(sum(literal), len(literal)))
        for label, chosen in (("BLEU", range(len(terms))), ("BLEU*", [i for i, line in enumerate(terms) if line])):
            scores = resampled_bleu([outputs[i] for i in chosen], [references[i] for i in chosen])
            gain = f", {with_interval(scores - base[label], '+')} over BASE" if label in base else ""
            base.setdefault(label, scores)
            row(f"{name}: {label}", system, with_interval(scores) + gain)


def glossary_paper(bench: Bench) -> None:
    def corpora(pair: tuple[str, str]) -> list[object]:
        folders = [bench.data / f"{pair[0]}-{pair[1]}-{kind}" for kind in KINDS]
        return [*(folder / "train" for folder in folders), "--from", pair[0], "--to", pair[1]]

    def train(pair: tuple[str, str], system: str) -> Path:
        method = ["--glossary", glossaries[pair], "--glossary-only", "--annotation", system]
        size = ["--preset", bench.preset, "--updates", bench.updates]
        return bench.train_neural("-".join([*pair, system]), *corpora(pair), *method, *size, "--dev", devs[pair])

    glossaries = {pair: bench.work / f"{pair[0]}-{pair[1]}.tsv" for pair in SYSTEMS}
    devs = {pair: bench.dev("-".join([*pair, KINDS[0]]), 300) for pair in SYSTEMS}
    for pair, glossary in glossaries.items():
        if not glossary.exists():
            bench.termwise("mine", *corpora(pair), "-o", glossary, threads=bench.cores)
    with ThreadPoolExecutor(SYSTEMS_ON_A_GPU if bench.has_gpu else bench.cores) as pool:
        runs = {pair: {system: pool.submit(train, pair, system) for system in SYSTEMS[pair]} for pair in SYSTEMS}
    for pair, systems in runs.items():
        for kind in KINDS:
            report(bench, pair, kind, glossaries[pair], {system: run.result() for system, run in systems.items()})
