import json
from random import Random

import pytest
from sacrebleu.metrics import BLEU, CHRF

from conftest import EN_DE, refusal, termwise, write

PARTS = [
    "the",
    "The",
    "cat",
    "Straße",
    "İ",
    "ΟΔΟΣ",
    "3",
    "4.5",
    "1,000",
    "-",
    ".",
    ",",
    "...",
    "&amp;",
    "&quot;",
    "&amp;lt;",
]
PARTS += ["<skipped>", "it's", "(", "$", "“", "—", "文件", "。", "𠀀", "\u00a0", "\u2028", "\x1c", "\t", *[" "] * 15]


def score(*arguments):
    return json.loads(termwise("score", *arguments, "--json"))


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("lowercase", [False, True])
@pytest.mark.parametrize(("lines", "references"), [(200, 1), (200, 3), (2, 1)])
def test_bleu_and_chrf_equal_sacrebleus(tmp_path, language, lowercase, lines, references):
    random = Random(lines + references)
    originals = [random.choices(PARTS, k=random.randrange(30)) for _ in range(lines)]
    texts = [
        ["".join(part if random.random() < 0.7 else random.choice(["", *PARTS]) for part in line) for line in originals]
        for _ in range(1 + references)
    ]
    files = [write(tmp_path / str(i), text) for i, text in enumerate(texts)]
    options = [word for file in files[1:] for word in ("--ref", file)] + ["--lowercase"] * lowercase
    ours = score(files[0], "--to", language, *options)
    for name, metric in (("bleu", BLEU(lowercase=lowercase, trg_lang=language)), ("chrf", CHRF(lowercase=lowercase))):
        assert ours[name]["score"] == pytest.approx(metric.corpus_score(texts[0], texts[1:]).score, abs=1e-9)
        assert ours[name]["signature"] == str(metric.get_signature())


def test_term_success(tmp_path):
    source = write(tmp_path / "source", ["Two batteries and a pump.", "A pump and a pump.", "Nothing."])
    output = write(tmp_path / "output", ["Zwei Akkus und eine Pumpe.", "Eine Pumpe und ein Ding.", "Nichts."])
    glossary = write(tmp_path / "g.tsv", ["battery\tAkku", "pump\tPumpe"])
    terms = score(output, "--source", source, *EN_DE, "--glossary", glossary)["terms"]
    assert (terms["by_phrase"], terms["by_sentence"]) == (75, 50)


def test_alignment_error_rate(tmp_path):
    links, gold = write(tmp_path / "links", ["0-0 1-1 2-2"]), write(tmp_path / "gold", ["1-1 2p2 3-4"])
    assert score(links, "--gold", gold, "--gold-base", 1)["alignment"]["error_rate"] == pytest.approx(
        100 * (1 - (1 + 2) / (3 + 2))
    )
    assert "--gold-base" in refusal("score", links, "--gold", gold)


def test_files_must_have_the_same_length(tmp_path):
    assert "has 1 lines but" in refusal(
        "score", write(tmp_path / "a", ["a"]), "--to", "en", "--ref", write(tmp_path / "b", ["a", "b"])
    )
