import math

from conftest import refusal, termwise, write


def fields(line):
    _, text, features, score = line.split(" ||| ")
    return text, {name: float(value) for name, value in (item.split("=") for item in features.split())}, float(score)


def test_an_exported_model_translates_alike(model, tmp_path):
    text, out = "check the brake pad.", tmp_path / "export"
    termwise("cdec", "export", "--model", model, "--out", out, stdin=text)
    files = ["--grammar", out / "grammar", "--weights", out / "weights", "--lm", out / "LanguageModel.arpa"]
    exported = fields(termwise("cdec", "decode", out / "input.plf", *files, "--n-best", 1))
    own = fields(termwise("translate", "--model", model, "--beam", 1000, "--n-best", 1, stdin=text))
    assert exported[0].replace(" ￭", "") == f"<s> {own[0].lower()} </s>"
    assert math.isclose(exported[1]["LanguageModel"], own[1]["LanguageModel"], abs_tol=1e-3)
    assert "exists already" in refusal("cdec", "export", "--model", model, "--out", out)


def test_k_best_lists_are_written_and_read(tmp_path):
    grammar = write(tmp_path / "g", ["[X] ||| a ||| one ||| P=-1 Q=-5", "[X] ||| a ||| two ||| P=-2 Q=-1"])
    first = write(tmp_path / "first", ["P 1", "PassThrough -9"])
    second = write(tmp_path / "second", ["Q 1", "PassThrough -9"])
    lists = termwise(
        "cdec", "decode", "--weights", first, "--n-best", 2, stdin=f'b\n<seg grammar="{grammar}"> a </seg>'
    )
    assert [fields(line)[::2] for line in lists.splitlines()] == [("b", -9), ("one", -1), ("two", -2)]
    assert termwise("cdec", "rerank", "--weights", second, stdin=lists) == "b\ntwo\n"
    assert ":2: expected" in refusal("cdec", "rerank", "--weights", second, stdin="0 ||| a ||| P=1 ||| 1\n1 ||| a")
    assert "first:1: expected" in refusal("cdec", "rerank", "--weights", write(first, ["P one"]))
