"""Mining a glossary: time, memory, entries, their use in unseen text, and seeded samples to label."""

import csv
import sys
from pathlib import Path
from random import Random

from harness import Bench, row

# The pairs to label for each language pair. The miner's thresholds were chosen on the samples of other seeds.
SAMPLES = {("zh", "en"): 200, ("en", "de"): 100, ("ko", "en"): 100}
NAMES_SAMPLE = 100
SEED = 103
REFERENCE_TAGGER = "dslim/bert-base-NER"
REFERENCE_SENTENCES = 300


def read_sheet(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def print_sample(title: str, items: list[str], size: int) -> None:
    sample = Random(SEED).sample(items, size)
    print(f"{title}, to label:", *(f"{i}\t{item}" for i, item in enumerate(sample, 1)), sep="\n", file=sys.stderr)


def reference_agreement(names: Path) -> str:
    """How many names a neural tagger also finds, each in the sentence that is given as its example."""
    from transformers import pipeline

    tagger = pipeline("token-classification", model=REFERENCE_TAGGER, aggregation_strategy="first")
    shown = [name for name in read_sheet(names) if name["name"] in name["example"]]
    exact = overlapping = 0
    for name in Random(SEED).sample(shown, REFERENCE_SENTENCES):
        begin = name["example"].index(name["name"])
        end = begin + len(name["name"])
        spans = [(entity["start"], entity["end"]) for entity in tagger(name["example"])]
        exact += (begin, end) in spans
        overlapping += any(first < end and begin < last for first, last in spans)
    return f"{exact} with the same edges and {overlapping} overlapping, of {REFERENCE_SENTENCES}"


def mining(bench: Bench) -> None:
    for (source, target), size in SAMPLES.items():
        pair = f"{source}-{target}"
        languages = ["--from", source, "--to", target]
        corpora = [
            folder / "train" for kind in ("techdocs", "news") if (folder := bench.data / f"{pair}-{kind}").exists()
        ]
        glossary, names_file = bench.work / f"{pair}.tsv", bench.work / f"{pair}.names.tsv"
        result = bench.termwise("mine", *corpora, *languages, "-o", glossary, "--entities", names_file)
        entries, names = read_sheet(glossary), read_sheet(names_file)
        entities = sum(entry["kind"] == "entity" for entry in entries)
        row(f"mining {pair}, one thread", "Termwise", f"{result.cpu:.1f} s, {result.megabytes:.0f} MB")
        row(f"mining {pair}, entries", "Termwise", f"{entities} names and {len(entries) - entities} terms")
        row(f"mining {pair}, names recognised", "Termwise", str(len(names)))

        test = bench.data / f"{pair}-techdocs" / "test"
        success = bench.termwise(
            "score", f"{test}.{target}", "--source", f"{test}.{source}", *languages, "--glossary", glossary
        )
        row(f"mining {pair}, test references", "Termwise", success.output.strip())
        print_sample(f"{pair} pairs", [f"{entry[source]}\t{entry[target]}" for entry in entries], size)
        print_sample(f"{source} names", [f"{name['name']}\t{name['example']}" for name in names], NAMES_SAMPLE)
    # Last, as a program that is started after this would inherit its peak memory.
    row("mining en-de, names found by both", REFERENCE_TAGGER, reference_agreement(bench.work / "en-de.names.tsv"))
