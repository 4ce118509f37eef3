import pytest

from conftest import EN_DE, MEMORY, refusal, termwise, write


@pytest.mark.parametrize("method", ["hmm", "diagonal", "ibm4", "itg", "scfg"])
def test_align_gives_a_line_for_every_pair(pairs, tmp_path, method):
    lines = [
        "check the pump|||prüfen sie die pumpe",
        "lonely |||",
        "",
        " ||| allein",
        *(f"{en} ||| {de}" for en, de in pairs),
    ]
    corpus = write(tmp_path / "corpus", lines)
    output = termwise("align", corpus, *EN_DE, "--method", method, "--tokens", tmp_path / "tokens")
    links = output.split("\n")[:-1]
    assert len(links) == len(lines)
    assert {"0-0", "2-3"} <= set(links[0].split())
    assert links[1:4] == ["", "", ""]
    assert (
        termwise(
            "align", "-", "--tokenized", "--method", method, "--threads", 1, stdin=(tmp_path / "tokens").read_text()
        )
        == output
    )


def test_the_heuristics_are_nested():
    narrow, middle, wide = (
        [set(line.split()) for line in termwise("align", MEMORY, *EN_DE, "--symmetrize", how).splitlines()]
        for how in ("intersection", "grow-diag-final-and", "union")
    )
    assert all(a <= b <= c for a, b, c in zip(narrow, middle, wide, strict=True))
    assert narrow != wide


def test_bad_alignment_input(tmp_path):
    assert "c:2: expected one" in refusal("align", write(tmp_path / "c", ["a ||| b", "c d"]))
    assert "the limit is 1000" in refusal("align", write(tmp_path / "c", ["a " * 1001 + "||| b"]))


def test_arpa_and_binary_models_agree(pairs, tmp_path):
    text = write(tmp_path / "text", [de for _, de in pairs])
    termwise("lm", "train", text, "--order", 3, "-o", tmp_path / "a.lm", "--memory", "10K")
    (tmp_path / "b.arpa").write_text(termwise("lm", "train", "--order", 3, stdin=text.read_text()))
    termwise("lm", "convert", tmp_path / "b.arpa", "-o", tmp_path / "c.lm")
    results = {
        termwise("lm", "query", tmp_path / name, stdin="Prüfen Sie <s> die Kette.\n")
        for name in ("a.lm", "b.arpa", "c.lm")
    }
    assert len(results) == 1
    assert "tokens\t6\nunknown words\t1\n" in results.pop()


def test_perplexity_of_a_model_small_enough_to_work_out(tmp_path):
    termwise("lm", "train", "--order", 2, "-o", tmp_path / "lm", stdin="a\n")
    # Half of each count is kept, and the rest is spread: over a, </s> and <unk>, then by the unigrams.
    probability = 0.5 + 0.5 * (0.25 + 0.5 / 3)
    assert float(termwise("lm", "query", tmp_path / "lm", stdin="a\n").split()[1]) == pytest.approx(
        1 / probability, abs=1e-4
    )
    assert "empty" in refusal("lm", "train", stdin="")


def test_mixing_favours_the_model_that_fits(tmp_path):
    for name, line in (("a", "the cat sleeps"), ("b", "stocks fell sharply")):
        termwise("lm", "train", "-o", tmp_path / f"{name}.lm", stdin=f"{line}\n" * 5)
    dev = write(tmp_path / "dev", ["the cat sleeps"] * 3 + ["stocks fell sharply"])
    termwise("lm", "mix", tmp_path / "a.lm", tmp_path / "b.lm", "--dev", dev, "-o", tmp_path / "mix.arpa")
    lines = termwise("lm", "query", tmp_path / "mix.arpa", dev, "--lines").splitlines()
    scores, _, unknown = zip(*(map(float, line.split()) for line in lines), strict=True)
    assert scores[0] > scores[-1]
    assert not any(unknown)
