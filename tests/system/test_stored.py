"""What each version of the formats stored still opens, and gives what it gave."""

import json
import shutil

import pytest

from conftest import BUILD, NEURAL, ROOT, termwise, write

VERSIONS = sorted(path.parent for path in (ROOT / "tests" / "stored").glob("*/expected.json"))
pytestmark = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)


def expected(folder, name):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))[name]


def assert_as_expected(folder, name, model, tmp_path, tolerance, *options):
    sources, terms, texts, scores = zip(*expected(folder, name), strict=True)
    arguments = ["translate", "--model", model, "--terms", write(tmp_path / "terms", terms), "--n-best", 1, *options]
    found = [line.split(" ||| ") for line in termwise(*arguments, stdin="\n".join(sources)).splitlines()]
    assert tuple(fields[1] for fields in found) == texts
    assert tuple(float(fields[-1]) for fields in found) == pytest.approx(scores, abs=tolerance)


def test_a_statistical_model(folder, tmp_path):
    assert_as_expected(folder, "statistical", folder / "statistical", tmp_path, 1e-3)


def test_a_korean_model(folder, tmp_path):
    model = shutil.copytree(folder / "korean", tmp_path / "model")
    for path in (BUILD / "share" / "termwise" / "korean").iterdir():
        (model / path.name).symlink_to(path)
    assert_as_expected(folder, "korean", model, tmp_path, 1e-3)


@pytest.mark.parametrize("precision", ["int8", "fp32"])
def test_a_neural_model(folder, tmp_path, precision):
    # Processors round differently.
    assert_as_expected(folder, "neural", folder / "neural", tmp_path, 0.01, "--precision", precision)


def test_a_neural_model_can_be_tuned_further(folder, corpus, tmp_path):
    options = ["--base", folder / "neural", "--updates", 1, "--learning-rate", 1e-6, "--out", tmp_path / "model"]
    termwise("train", corpus, *NEURAL, *options)
    assert_as_expected(folder, "neural", tmp_path / "model", tmp_path, 0.01)


def test_a_glossary_store(folder, serve, tmp_path):
    shutil.copy(folder / "glossaries.sqlite", tmp_path / "store.sqlite")
    with serve("--model", folder / "statistical") as server:
        for method, path, data, reply in expected(folder, "glossaries"):
            assert server.ok(method, path, data) == reply
