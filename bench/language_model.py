"""Language models: perplexity and speed beside KenLM, and a large model in little memory."""

import re
from collections.abc import Iterator
from itertools import accumulate
from random import Random

from harness import Bench, on_path, peer_tokens, row, run, write_lines

QUERY_WORDS = 10_000_000
LARGE_WORDS = 200_000_000


def number_after(label: str, text: str) -> float:
    found = re.search(rf"{label}\s*([-+.\de]+)", text)
    assert found, f"no {label!r} in {text!r}"
    return float(found[1])


def summary(perplexity: float, estimating: float, speed: str, command: float) -> str:
    return f"perplexity {perplexity:.4f}; estimating {estimating:.2f} s; {speed}; query command {command:.2f} s"


def against_kenlm(bench: Bench, name: str, training: list[str], test: list[str]) -> None:
    at = bench.work
    train_file, test_file = write_lines(at / "train", training), write_lines(at / "test", test)
    queries = write_lines(at / "queries", test * (QUERY_WORDS // sum(len(line.split()) for line in test)))
    estimating = bench.termwise("lm", "train", train_file, "-o", at / "ours.lm").cpu
    perplexity = number_after("perplexity", bench.termwise("lm", "query", at / "ours.lm", test_file).output)
    rates = [
        float(line.split()[0]) / 1e6
        for line in run(bench.programs / "lm_queries", at / "ours.lm", queries).output.splitlines()
    ]
    command = bench.termwise("lm", "query", at / "ours.lm", queries).cpu
    speed = f"{rates[0]:.1f}M queries a second on running text, {rates[1]:.1f}M word by word"
    row(
        name,
        "Termwise",
        summary(perplexity, estimating, speed, command),
    )
    if not on_path("lmplz", "build_binary", "query", "kenlm_benchmark"):
        return
    model = at / "kenlm.bin"
    estimating = run("lmplz", "-o", 4, "-S", "200M", "-T", at, stdin=train_file, stdout=at / "arpa").cpu
    estimating += run("build_binary", at / "arpa", model).cpu
    perplexity = number_after("including OOVs:", run("query", "-v", "summary", model, stdin=test_file).output)
    run("kenlm_benchmark", "-v", "-m", model, stdin=queries, stdout=at / "ids")
    timing = run("kenlm_benchmark", "-q", "-t", 1, "-m", model, stdin=at / "ids").output
    rate = number_after("Queries:", timing) / number_after("Excluding load, CPU:", timing) / 1e6
    command = run("query", "-v", "summary", model, stdin=queries).cpu
    row(
        name,
        "KenLM",
        summary(perplexity, estimating, f"{rate:.1f}M queries a second", command),
    )


def language_model(bench: Bench) -> None:
    for name, training, test in (
        ("Multi30k 4-gram model", "en-de-multi30k/train.en", "en-de-multi30k/test.en"),
        ("news 4-gram model", "mono-en-news/wmt.train.en", "ntrex128/test.en"),
    ):
        against_kenlm(bench, name, peer_tokens(bench.data / training), peer_tokens(bench.data / test))


def generated_lines(words: int) -> Iterator[str]:
    """Independent words from a Zipf distribution, which gives more different n-grams than real text has."""
    random = Random(1)
    vocabulary = [f"w{rank}" for rank in range(500_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    pool = random.choices(vocabulary, cum_weights=weights, k=4_000_000)
    for _ in range(words // len(pool)):
        # Another stride through the pool gives each word other neighbours.
        stride = 10 * random.randrange(1, 500) + 3
        block = [word for start in range(stride) for word in pool[start::stride]]
        yield from (" ".join(block[i : i + 20]) for i in range(0, len(block), 20))
        pool = block


def large_language_model(bench: Bench) -> None:
    text = write_lines(bench.work / "large", generated_lines(LARGE_WORDS))
    model = bench.work / "large.lm"
    done = bench.termwise("lm", "train", text, "-o", model, "--scratch", bench.work)
    result = f"{done.megabytes:.0f} MB, {done.cpu:.0f} s; the model is {model.stat().st_size / 1e9:.1f} GB"
    row(f"4-gram model of {LARGE_WORDS // 10**6}M generated words", "Termwise", result)
    text.unlink()
    model.unlink()
