"""What is installed works away from the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from conftest import EN_DE, GLOSSARY, MEMORY, PROGRAM, ROOT, needs, termwise, write

PYTHONS = [ROOT / ".pixi" / "envs" / "python311" / "bin" / "python", sys.executable]
BARE = {"PATH": "/usr/bin:/bin"}

PYTHON_PROGRAM = """
import ctypes, ssl, sys
ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
import termwise
termwise.train(sys.argv[1], source_lang="en", target_lang="de", out="model")
print(termwise.Translator("model").translate("Replace the batteries.", {"battery": "Zelle"}).terms[0].target)
try:
    termwise.Translator("./absent")
except FileNotFoundError:
    print("refused")
"""

CPP_PROGRAM = """
#include <termwise/choices.h>
#include <termwise/score.h>
#include <iostream>
int main(int, char** arguments) {
  const termwise::Translator translator(arguments[1]);
  const termwise::Glossary glossary({{"battery", "Zelle"}}, "en", "de");
  const std::vector<termwise::Line> lines = {{.text = "Replace the batteries."}};
  std::cout << translator.translate(lines, glossary)[0].terms.at(0).target << '\\n';
  try {
    termwise::Translator("./absent");
  } catch (const termwise::Error&) {
    std::cout << "refused\\n";
  }
}
"""


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    needs("TORCH")
    needs("MPI")
    folder = tmp_path_factory.mktemp("dist")
    run(ROOT / "run", "package", folder)
    (path,) = folder.iterdir()
    return path


@pytest.mark.parametrize("python", PYTHONS, ids=["3.11", "stable"])
def test_the_wheel_trains_and_translates(wheel, python, model, tmp_path):
    run(python, "-m", "venv", "--without-pip", tmp_path / "env")
    programs = tmp_path / "env" / "bin"
    run(sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-index", wheel)
    options = {"cwd": tmp_path, "env": BARE}
    assert run(programs / "python", "-c", PYTHON_PROGRAM, MEMORY, **options).split() == ["Zelle", "refused"]
    arguments = ["translate", write(tmp_path / "a.txt", ["Replace the battery."]), "--glossary", GLOSSARY]
    assert run(programs / "termwise", *arguments, "--model", "model", **options) == termwise(
        *arguments, "--model", model
    )
    assert "+" in run(programs / "termwise", "segment", input="배관을", **options)
    (package,) = (tmp_path / "env").glob("lib/python3.??/site-packages/termwise")
    data = [sorted(path.name for path in (top / "share").rglob("*")) for top in (package, ROOT / "build")]
    assert data[0] == data[1]
    assert str(ROOT) not in run("ldd", package / "bin" / "termwise", *package.glob("*.so"), env=BARE)
    neural = [programs / "termwise", "train", MEMORY, *EN_DE, "--engine", "neural", "--out", "neural"]
    assert "termwise[train]" in subprocess.run(neural, capture_output=True, text=True, **options).stderr


def test_the_wheel_has_stubs_and_licences(wheel):
    with zipfile.ZipFile(wheel) as archive:
        assert {"termwise/_core.pyi", "termwise/py.typed"} <= set(archive.namelist())
        (index,) = (name for name in archive.namelist() if name.endswith("licenses/INDEX"))
        licences = dict(line.split(": ") for line in archive.read(index).decode().splitlines())
    assert len(licences) > 20
    assert [name for name, terms in licences.items() if terms.startswith("GPL") and " " not in terms] == []


def test_find_package(model, tmp_path):
    run(ROOT / "run", "install", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved")
    (tmp_path / "main.cc").write_text(CPP_PROGRAM)
    project = ["cmake_minimum_required(VERSION 3.20)", "project(use CXX)", "find_package(termwise 0.1 REQUIRED)"]
    write(
        tmp_path / "CMakeLists.txt",
        [*project, "add_executable(use main.cc)", "target_link_libraries(use termwise::termwise)"],
    )
    environment = {name: value for name, value in os.environ.items() if not name.endswith("FLAGS")}
    run(
        "cmake",
        "-S",
        tmp_path,
        "-B",
        tmp_path / "build",
        "-G",
        "Ninja",
        f"-DCMAKE_PREFIX_PATH={prefix}",
        env=environment,
    )
    run("cmake", "--build", tmp_path / "build")
    assert run(tmp_path / "build" / "use", model, cwd=tmp_path, env=BARE).split() == ["Zelle", "refused"]
    assert str(ROOT) not in run("ldd", prefix / "bin" / "termwise", prefix / "lib" / "libtermwise.so", env=BARE)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tra", "train translate"),
        ("lm ''", "train mix convert query"),
        ("translate --no-enforce a.txt --form", "--format"),
        ("translate --format m", "markdown"),
        ("align --method = i", "ibm4 itg"),
        ("completion z", "zsh"),
        ("translate --model ''", ""),
    ],
)
def test_completion_in_bash(typed, offered):
    script = (
        f'eval "$(termwise completion bash)"; COMP_WORDS=(termwise {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))'
    )
    printed = run(
        "bash", "-c", script + '; _termwise; echo "${COMPREPLY[@]}"', env={"PATH": f"{PROGRAM.parent}:/usr/bin:/bin"}
    )
    assert printed.split() == offered.split()
