"""What neural training reaches in a given time, on one thread."""

from pathlib import Path
from random import Random

from harness import EN_DE, Bench, read_lines, row, write_lines
from intervals import rate, resampled_bleu, with_interval
from mining import read_sheet
from terms import SETS, invented_word, read_terms, translate
from translation import TECHDOCS

MULTI30K_MINUTES = 8
PUBLISHED_UPDATES = 12000
INVENTED_MINUTES = 20
TUNING_MINUTES = 15
# Masculine, feminine and neuter.
NOUNS = [
    "Schlüssel Knoten Abschnitt Eintrag Deckel Bildschirm Datenträger Anschluss",
    "Tabelle Karte Halterung Spalte Taste Sammlung Festplatte Leitung",
    "Kabel Dokument Register Laufwerk Objekt Diagramm Netzteil Protokoll",
]
ARTICLES = {
    "Remove the {}.": ["den", "die", "das"],
    "You need a second {} for this.": ["zweiten", "zweite", "zweites"],
    "The {} is not available.": ["der", "die", "das"],
    "First select the {} in the list.": ["den", "die", "das"],
}


def train(bench: Bench, name: str, corpus: str, minutes: int, *options: object) -> Path:
    data = [bench.data / corpus / "train", *EN_DE, "--dev", bench.dev(corpus, 300)]
    return bench.train_neural(name, *data, "--max-minutes", minutes, *options)


def neural_multi30k(bench: Bench) -> None:
    model = train(bench, "multi30k", "en-de-multi30k", MULTI30K_MINUTES)
    test = bench.data / "en-de-multi30k" / "test"
    outputs, _ = translate(bench, model, Path(f"{test}.en"))
    scores = resampled_bleu(outputs, read_lines(Path(f"{test}.de")))
    row(f"Multi30k English to German, {MULTI30K_MINUTES} minutes: BLEU", "Termwise", with_interval(scores))


def published_multi30k(bench: Bench) -> None:
    """As published figures are measured: trained on lower-cased text, without a glossary, and with a beam of 5."""
    for name in (f"{part}.{language}" for part in ("train", "dev", "test") for language in ("en", "de")):
        write_lines(bench.work / name, (line.lower() for line in read_lines(bench.data / "en-de-multi30k" / name)))
    options = ["--annotation", "BASE", "--preset", "tiny", "--dropout", 0.3, "--updates", PUBLISHED_UPDATES]
    model = bench.train_neural("published", bench.work / "train", *EN_DE, "--dev", bench.work / "dev", *options)
    outputs, _ = translate(bench, model, bench.work / "test.en", "--beam", 5)
    scores = resampled_bleu(outputs, read_lines(bench.work / "test.de"))
    row(f"Multi30k English to German, {PUBLISHED_UPDATES} updates: BLEU", "Termwise", with_interval(scores))


def invented_name(source: str) -> str:
    random = Random(source.lower())
    parts = ["b bl d dr f fl g gr k kr l m n p pl qu r schn sk t tr v w z zw", "a e i o u au ei", "- - l m n r x"]
    syllables = (random.choice(part.split()) for _ in range(random.randint(2, 3)) for part in parts)
    return "".join(syllables).replace("-", "").capitalize()


def term_sets(bench: Bench, model: Path) -> None:
    """Unaided and with the default settings. An invented target must be in the output letter for letter."""

    def measure(what: str, text: Path, *terms: object, inflects: bool = False) -> None:
        results = []
        for label, options in (("unaided", ["--no-enforce"]), ("by default", [])):
            outputs, reports = translate(bench, model, text, *EN_DE, *terms, *options)
            found = [
                term["how"] != "missed" and (inflects or term["target"].lower() in output.lower())
                for output, report in zip(outputs, reports, strict=True)
                for term in report["terms"]
            ]
            results.append(f"{label} {rate(sum(found), len(found))}")
        row(what, model.name, "; ".join(results))

    mined = bench.work / "techdocs.tsv"
    bench.termwise("mine", bench.data / TECHDOCS / "train", *EN_DE, "-o", mined, threads=2)
    for label, invent in (("invented names", invented_name), ("random letters", invented_word)):
        entries = (f"{entry['en']}\t{invent(entry['en'])}" for entry in read_sheet(mined))
        glossary = write_lines(bench.work / "invented.tsv", entries)
        measure(f"{TECHDOCS}: {label}", bench.data / TECHDOCS / "test.en", "--glossary", glossary)
    for name, prefix in SETS.items():
        text, listed = bench.data / f"{prefix}.en", bench.data / f"{prefix}.terms"
        lines = ("\t".join(f"{source}\t{invented_name(source)}" for source, _ in line) for line in read_terms(listed))
        measure(f"{name}: invented names", text, "--terms", write_lines(bench.work / "invented.terms", lines))
        measure(f"{name}: real", text, "--terms", listed, inflects=True)


def articles(bench: Bench, model: Path) -> None:
    """Each noun stands for two English ones at random. The sentences and genders are model-written."""
    sources = ["charger", "window", "folder", "button", "cover", "table", "file", "cable", "template", "panel"]
    random = Random(1)
    cases = [
        (sentence.format(source), source, noun, words[gender])
        for sentence, words in ARTICLES.items()
        for gender, nouns in enumerate(NOUNS)
        for noun in nouns.split()
        for source in random.sample(sources, 2)
    ]
    text = write_lines(bench.work / "articles.en", (case[0] for case in cases))
    terms = write_lines(bench.work / "articles.terms", (f"{source}\t{noun}" for _, source, noun, _ in cases))
    outputs, _ = translate(bench, model, text, *EN_DE, "--terms", terms)
    right = [f"{case[3]} {case[2]}".lower() in output.lower() for case, output in zip(cases, outputs, strict=True)]
    row("articles that fit the term", model.name, rate(sum(right), len(right)))


def invented_terms(bench: Bench) -> None:
    model = train(bench, "techdocs", TECHDOCS, INVENTED_MINUTES)
    outputs, _ = translate(bench, model, bench.data / TECHDOCS / "test.en")
    scores = resampled_bleu(outputs, read_lines(bench.data / TECHDOCS / "test.de"))
    row(f"{TECHDOCS}, {INVENTED_MINUTES} minutes: BLEU", model.name, with_interval(scores))
    term_sets(bench, model)
    articles(bench, model)


def fine_tuning(bench: Bench) -> None:
    tuned = train(bench, "tuned", TECHDOCS, TUNING_MINUTES, "--base", bench.neural_model)
    for corpus in (TECHDOCS, "en-de-news"):
        text, references = bench.data / corpus / "test.en", read_lines(bench.data / corpus / "test.de")
        before, after = (
            resampled_bleu(translate(bench, model, text, *EN_DE)[0], references)
            for model in (Path(bench.neural_model), tuned)
        )
        result = f"{before[0]:.2f} before, {after[0]:.2f} after: {with_interval(after - before, '+')}"
        row(f"{corpus}, {TUNING_MINUTES} minutes of fine-tuning: BLEU", bench.neural_model, result)
    term_sets(bench, tuned)
    for model in (Path(bench.neural_model), tuned):
        articles(bench, model)
