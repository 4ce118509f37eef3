"""The glossary promise with a pretrained model, and what it costs."""

import json

from harness import Bench, read_lines, row
from neural import translate
from terms import read_terms, sources

SETS = {
    "iate.414": ("terms-dinu2019/iate.414.test", "terms"),
    "iate.581": ("terms-dinu2019/iate.581.test", "terms"),
    "wmt25": ("terms-wmt25/test", "terms"),
    "wmt25, random terms": ("terms-wmt25/test", "random-terms"),
}


def neural_terms(bench: Bench) -> None:
    output, report = bench.work / "output", bench.work / "report"
    for name, (prefix, ending) in SETS.items():
        text, terms = bench.data / f"{prefix}.en", bench.data / f"{prefix}.{ending}"
        seconds = []
        for label, options in (("without terms", []), ("with terms", ["--terms", terms, "--report", report])):
            seconds.append(min(translate(bench, text, "-o", output, *options, threads=2).wall for _ in range(2)))
            scores = bench.bleu_and_chrf(output, bench.data / f"{prefix}.de")
            row(f"{name}, {label}", "Termwise", f"{scores}, {seconds[-1]:.1f} s ({seconds[-1] / seconds[0]:.2f} times)")

        reports = [json.loads(line) for line in read_lines(report)]
        listed = [
            (source.lower(), target, line, found)
            for pairs, line, found in zip(read_terms(terms), read_lines(output), reports, strict=True)
            for source, target in pairs
        ]
        present = [entry for entry in listed if entry[0] not in sources(entry[3], "absent")]
        verified = sum(source in sources(found, "terms") for source, _, _, found in present)
        literal = sum(target.casefold() in line.casefold() for _, target, line, _ in present)
        ways = [term["how"] for found in reports for term in found["terms"]]
        row(
            f"{name}: terms in the output",
            "Termwise",
            f"{verified} of {len(present)} by the verifier, {100 * literal / len(present):.1f}% by substring; "
            f"{100 * ways.count('forced') / len(ways):.0f}% forced; {len(listed) - len(present)} more are absent",
        )
