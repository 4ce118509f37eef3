"""Searching with a neural model, and the glossary promise on one."""

import json
import re
from collections import Counter
from random import Random

import pytest
import torch
import transformers

import checkpoints
from conftest import refusal, termwise, write


def translate(model, lines, *options):
    return termwise("translate", "--model", model, *options, stdin="".join(f"{line}\n" for line in lines)).split("\n")[
        :-1
    ]


def plain(text):
    return text.casefold().translate(str.maketrans("äöü", "aou"))


def with_terms(model, lines, terms, tmp_path, *options):
    file = write(tmp_path / "terms", ["\t".join(side for pair in line for side in pair) for line in terms])
    outputs = translate(model, lines, "--terms", file, "--report", tmp_path / "report", *options)
    return outputs, [json.loads(line) for line in (tmp_path / "report").read_text().splitlines()]


@pytest.mark.parametrize(("precision", "beam"), [("fp32", 1), ("fp32", 4), ("int8", 4)])
def test_the_search_finds_what_transformers_finds(trained, plain_pairs, precision, beam):
    sources = [source for source, _ in plain_pairs[:30]]
    tokenizer = transformers.MarianTokenizer.from_pretrained(trained)
    with torch.no_grad():
        ids = transformers.MarianMTModel.from_pretrained(trained).generate(
            **tokenizer(sources, padding=True, return_tensors="pt"), num_beams=beam, max_length=80
        )
    expected = tokenizer.batch_decode(ids, skip_special_tokens=True)
    found = translate(trained, sources, "--precision", precision, "--beam", beam)
    # Rounding, and another rule for when a beam ends, may decide a close call.
    assert sum(ours != theirs for ours, theirs in zip(found, expected, strict=True)) <= (0 if beam == 1 else 2)


def test_scores_do_not_depend_on_the_batch_or_the_threads(untrained, pairs):
    sources = [source for source, _ in pairs[:120]]

    def listed(lines, threads):
        found = [line.split(" ||| ", 1) for line in translate(untrained, lines, "--n-best", 2, "--threads", threads)]
        return {(lines[int(number)], rest) for number, rest in found}

    together = listed(sources, 1)
    assert listed(sources[::-1], 2) == together
    assert all(listed([source], 2) <= together for source in sources[::20])


def test_n_best_lists_are_distinct_and_sorted_and_follow_the_length_penalty(trained):
    for penalty in (0, 0.6, 1):
        rows = [
            line.split(" ||| ")
            for line in translate(trained, ["Open the lid."], "--n-best", 6, "--length-penalty", penalty)
        ]
        assert len({row[1] for row in rows}) == len(rows) > 3
        scores = [float(row[3]) for row in rows]
        assert scores == sorted(scores, reverse=True)
        for row, score in zip(rows, scores, strict=True):
            log_probability, pieces = (float(feature.split("=")[1]) for feature in row[2].split())
            assert score == pytest.approx(log_probability / pieces**penalty, abs=1e-3)
    assert "at most 100" in refusal("translate", "--model", trained, "--beam", 101, stdin="Open it.", status=2)
    assert "length penalty" in refusal(
        "translate", "--model", trained, "--length-penalty", -1, stdin="Open it.", status=2
    )


def test_a_translation_that_holds_its_terms_is_kept(trained, plain_pairs, tmp_path):
    sources = [source for source, _ in plain_pairs if source.count(source.split()[-1][:-1]) == 1]
    unaided = translate(trained, sources)
    terms = [
        [(source.split()[-1][:-1], max(re.findall(r"\w+", target), key=len))]
        for source, target in zip(sources, unaided, strict=True)
    ]
    outputs, reports = with_terms(trained, sources, terms, tmp_path)
    assert outputs == unaided
    assert {term["how"] for report in reports for term in report["terms"]} == {"model"}


def test_a_missed_term_is_forced_unless_enforcing_is_off(trained, plain_pairs, tmp_path):
    source = plain_pairs[0][0]
    terms = [[(source.split()[-1][:-1], "Zauberding")]]
    [output], [report] = with_terms(trained, [source], terms, tmp_path)
    assert output.count("Zauberding") == 1 and report["terms"][0]["how"] == "forced"
    outputs, [report] = with_terms(trained, [source], terms, tmp_path, "--no-enforce")
    assert outputs == translate(trained, [source]) and report["terms"][0]["how"] == "missed"


@pytest.mark.parametrize(
    ("device", "beam"), [("cpu", 1), ("cpu", 4), ("libtorch", 2), ("cuda", 4)], indirect=["device"]
)
@pytest.mark.parametrize("which", ["trained", "untrained"])
def test_any_model_writes_every_term_and_protected_span(request, pairs, tmp_path, which, device, beam):
    random = Random(beam)
    targets = [
        "Quorg",
        "iWidget",
        "große Zange",
        "<s>-Marke",
        "Жук",
        "配管",
        "C++",
        "E-Mail-Konto",
        "Öl",
        "Wort " * 50 + "Ende",
    ]
    spans = [
        "%s",
        "%d",
        "{count}",
        "<b>",
        "</b>",
        "<br/>",
        "\\n",
        "https://example.org/a?b=1",
        "📦",
        "NL0044477700",
        "→",
        "\x1b",
        "Łęż",
        "4711",
    ]
    lines, terms, inserted = [], [], []
    for source, _ in random.choices([pair for pair in pairs if re.fullmatch(r"[A-Za-z ]+\.", pair[0])], k=80):
        words = source[:-1].split()
        once = [word for word in words if len(word) > 3 and source.lower().count(word.lower()[:3]) == 1]
        terms.append(
            list(zip(random.sample(once, min(len(once), random.randrange(3))), random.sample(targets, 2), strict=False))
        )
        for span in random.choices(spans, k=random.choice([0, 1, 3, 30])):
            words.insert(random.randrange(len(words) + 1), span)
        inserted.append([word for word in words if word in spans])
        lines.append(" ".join(words) + ".")
    options = ["--beam", beam, "--device", device]
    outputs, reports = with_terms(request.getfixturevalue(which), lines, terms, tmp_path, *options)
    ordered = ["%s", "%d", "<br/>", "\\n"]
    for output, report, wanted, kept in zip(outputs, reports, terms, inserted, strict=True):
        assert sorted(term["target"] for term in report["terms"]) == sorted(target for _, target in wanted)
        assert all(plain(word.rstrip("eo")) in plain(output) for _, target in wanted for word in target.split()), output
        found = re.findall("|".join(map(re.escape, spans)), output)
        assert Counter(found) == Counter(kept), output
        assert [span for span in found if span in ordered] == [span for span in kept if span in ordered]


def test_no_sentence_is_dropped_and_a_long_one_is_not_cut_short(trained, plain_pairs):
    sources = [source for source, _ in plain_pairs[:5]]
    assert translate(trained, [" ".join(sources)]) == [" ".join(translate(trained, sources))]
    [output] = translate(trained, [", ".join(f"open the cover {number}" for number in range(100, 400))])
    assert set(re.findall(r"\d{3}", output)) >= set(map(str, range(100, 400)))


def test_text_with_nothing_to_translate_passes_through(untrained):
    lines = ["", "   ", "...", "%s", "📦 📦", "Привет мир", "<b></b>", "x" * 5000]
    assert translate(untrained, lines) == lines


def test_a_lone_word_does_not_loop(untrained):
    for output in translate(untrained, ["valve", "Open", "cover"]):
        words = [word for word in output.split() if len(word) > 2]
        assert output.strip() and len(words) == len(set(words))


def test_capitals_are_translated_as_ordinary_text(trained, plain_pairs):
    sources = [source for source, _ in plain_pairs if source == source.capitalize()][:10]
    assert translate(trained, [source.upper() for source in sources]) == [
        line.upper() for line in translate(trained, sources)
    ]


def test_a_number_may_repeat_its_zeros(tmp_path, pairs):
    folder = tmp_path / "marian"
    taught = [("one billion", "1.000.000.000")]
    checkpoints.teach(checkpoints.marian(folder, pairs + taught * 50), folder, taught, 60).save_pretrained(folder)
    assert translate(folder, ["one billion"]) == ["1.000.000.000"]
