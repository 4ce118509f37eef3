import ast
import ctypes
import json
import math
import shutil
import sys
import unicodedata
from xml.etree import ElementTree

import pytest

from conftest import attempt, contents, refusal, termwise, write
from toy import korean_pairs

KO_EN = ["--from", "ko", "--to", "en"]


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    return write(tmp_path_factory.mktemp("korean") / "memory.tsv", korean_pairs())


@pytest.fixture(scope="module")
def korean(memory):
    termwise("train", memory, *KO_EN, "--out", memory.parent / "model", "--no-tune")
    return memory.parent / "model"


def test_text_translates_however_it_is_typed(korean):
    lines = ["그림을 삭제합니다.", "그림을삭제합니다.", unicodedata.normalize("NFD", "그림을 삭제합니다.")]
    assert termwise("translate", "--model", korean, stdin="\n".join(lines)).splitlines() == ["Delete the picture."] * 3
    mixed = termwise("translate", "--model", korean, stdin="README를삭제합니다.\n%s을 엽니다.").splitlines()
    assert [set(line.rstrip(".").split()) - {"the"} for line in mixed] == [{"Delete", "README"}, {"Open", "%s"}]


def test_terms_bind_at_morphemes(korean, tmp_path):
    glossary = write(tmp_path / "g.tsv", ["배관\tpipework", "삭제하다\terase", "파드\tpod"])
    text = "배관을 점검합니다.\n배관공을 점검합니다.\n파드를삭제합니다."
    output = termwise("translate", "--model", korean, "--glossary", glossary, stdin=text).lower().splitlines()
    assert [[term for term in ("pipework", "erase", "pod") if term in line] for line in output] == [
        ["pipework"],
        [],
        ["erase", "pod"],
    ]
    assert "delete" not in output[2]


def test_a_model_uses_its_own_lexicon(korean, tmp_path):
    copy = shutil.copytree(korean, tmp_path / "model")
    manifest = json.loads((copy / "manifest.json").read_text())
    del manifest["files"]["sys.dic"], manifest["xxh3"]
    xxh3 = ctypes.CDLL(f"{sys.prefix}/lib/libxxhash.so").XXH3_64bits
    xxh3.restype = ctypes.c_uint64
    members = json.dumps(manifest, separators=(",", ":")).encode()
    manifest["xxh3"] = f"{xxh3(members, ctypes.c_size_t(len(members))):016x}"
    (copy / "manifest.json").write_text(json.dumps(manifest))
    (copy / "sys.dic").unlink()
    assert f"{copy}/sys.dic" in refusal("translate", "--model", copy)


def test_the_papers_recipe_on_any_number_of_threads(memory, tmp_path):
    mono = [write(tmp_path / "a", ["Open the door.", "Close the door."]), write(tmp_path / "b", ["It is raining."])]
    for threads in (1, 2):
        options = ["--preset", "paper", "--mono", mono[0], "--mono", mono[1], "--threads", threads]
        termwise("train", memory, *KO_EN, "--out", tmp_path / str(threads), *options)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
    assert "ngram 4=" not in termwise("lm", "convert", tmp_path / "1" / "target.lm")
    assert {"door", "raining"} <= set(termwise("lm", "convert", tmp_path / "1" / "mono.lm").split())
    assert termwise("translate", "--model", tmp_path / "1", stdin="창을 닫습니다.") == "Close the window.\n"


def test_only_segmenting_finds_a_noun_under_a_new_particle(korean, memory, tmp_path):
    termwise("train", memory, *KO_EN, "--out", tmp_path / "m", "--segmentation", "none", "--no-tune")
    assert "폴더도" in termwise("translate", "--model", tmp_path / "m", stdin="폴더도 엽니다.")
    assert "folder" in termwise("translate", "--model", korean, stdin="폴더도 엽니다.").lower()


def test_particles_agree_in_korean_output(memory, tmp_path):
    termwise("train", memory, "--from", "en", "--to", "ko", "--out", tmp_path / "m", "--no-tune")
    glossary = write(tmp_path / "g.tsv", ["file\t여과기", "menu\t배관"])
    text = "Open the file. Open the menu.\nDelete the SQL."
    output = termwise("translate", "--model", tmp_path / "m", "--glossary", glossary, stdin=text)
    assert output == "여과기를 엽니다. 배관을 엽니다.\nSQL을 삭제합니다.\n"


def test_segment_prints_the_best_morphemes(korean):
    for options in ([], ["--model", korean]):
        output = termwise("segment", "--lang", "ko", *options, stdin="계획을 개최할 것이다.\n\nPython3에서")
        assert output == "계획+을 개최+하+ㄹ 것+이+다+.\n\nPython3+에서\n"
    assert "only Korean" in refusal("segment", "--lang", "ja", status=2)


def test_the_paths_of_a_lattice_sum_to_one(memory):
    lattice = ast.literal_eval(termwise("segment", "--lattice", "--learn", memory, stdin="해마다 '전시회'를 연다"))
    reached = [1.0] + [0.0] * len(lattice)
    for node, arcs in enumerate(lattice):
        for _, score, distance in arcs:
            reached[node + distance] += reached[node] * 10**score
    assert max(map(len, lattice)) > 1
    assert math.isclose(reached[-1], 1, abs_tol=1e-3)


def test_morphemes_know_their_place_in_decomposed_text():
    line = unicodedata.normalize("NFD", "é 눈물을 흘렸다")
    words = json.loads(termwise("segment", "--json", stdin=line))["words"]
    morphemes = [morpheme for word in words for morpheme in word["analyses"][0]["morphemes"]]
    places = [(m["form"], unicodedata.normalize("NFC", line[m["begin"] : m["end"]])) for m in morphemes]
    assert places == [("é", "é"), ("눈물", "눈물"), ("을", "을"), ("흘리", "흘렸"), ("었", "렸"), ("다", "다")]


def test_text_in_a_drawing_stays_text():
    root = ElementTree.fromstring(termwise("segment", "--svg", stdin="해마다 <script>&\x01"))
    texts = [element.text for element in root.iter("{http://www.w3.org/2000/svg}text")]
    assert {"해마다", "마다", "<script>", "&"} <= set(texts)
    assert attempt("segment", "--svg", stdin="가 " * 2001).returncode == 1
