"""The README's examples work as written, and the manual points at things that exist."""

import os
import re
import shlex
import shutil
import subprocess

import openpyxl
import pytest
from translate.storage import po, tmx

from conftest import EXAMPLES, PROGRAM, ROOT, write
from servers import Server

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.S | re.M)


def shell(line, folder):
    environment = os.environ | {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=folder, env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def test_the_first_example_prints_what_it_shows(tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", blocks("console")[0], re.M)
    assert len(steps) >= 3
    for line, shown in steps:
        assert shell(line, tmp_path) == shown


def test_a_translators_commands(pairs, trained, tmp_path, monkeypatch):
    memory, messages, book = tmx.tmxfile(), po.pofile(), openpyxl.Workbook()
    for source, target in pairs:
        memory.addtranslation(source, "en", target, "de")
    memory.savefile(str(tmp_path / "memory.tmx"))
    messages.addsourceunit("Check the battery.")
    messages.savefile(str(tmp_path / "app.po"))
    book.active.append(["English", "German"])
    book.active.append(["battery", "Zelle"])
    book.save(tmp_path / "terms.xlsx")
    write(tmp_path / "manual.txt", ["Check the battery."])
    # A small model stands in the cache for OPUS-MT.
    cached = tmp_path / "hub" / "models--Helsinki-NLP--opus-mt-en-de"
    shutil.copytree(trained, cached / "snapshots" / ("a" * 40))
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("a" * 40)
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)

    *lines, serving = (line for block in blocks("sh") for line in block.splitlines() if line.startswith("termwise "))
    printed = "".join(shell(line, tmp_path) for line in lines)
    assert po.pofile.parsefile("app.de.po").findunit("Check the battery.").target.count("Zelle") == 1
    assert "Prüfen Sie die Batterie." in printed and "term success = 100.00%" in printed
    with Server(PROGRAM, *shlex.split(serving, comments=True)[2:]) as server:
        assert server.translate("Check the battery.")["text"] == "Prüfen Sie die Zelle."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_map_of_the_papers_names_real_code_and_tests():
    files = [*(ROOT / "tests").glob("*/*test*.[cp][cy]"), ROOT / "bench" / "main.py"]
    known = {word for path in files for word in re.findall(r"\w+", path.read_text(encoding="utf-8"))}
    rows = re.findall(r"\| (`.*`) \| (`.*`) \|$", (ROOT / "docs" / "papers.md").read_text(encoding="utf-8"), re.M)
    assert len(rows) > 20
    for code, tests in rows:
        assert all((ROOT / "src" / name).exists() for name in re.findall("`(.*?)`", code)), code
        assert known.issuperset(re.findall("`(.*?)`", tests))
