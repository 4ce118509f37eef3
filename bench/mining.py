"""Mining a glossary: time, memory, the number of entries, and seeded samples to label."""

from harness import Bench, row


def mining(bench: Bench) -> None:
    corpus = bench.data / "zh-en-techdocs" / "train"
    result = bench.termwise("mine", corpus, "--from", "zh", "--to", "en")
    row("mine zh-en", "Termwise", f"{result.wall:.1f} s, {result.megabytes:.0f} MB")
