import json
import shutil
import subprocess

from conftest import EXAMPLES, attempt, command, refusal, termwise, write


def test_every_line_gives_one_line(model):
    lines = ["", "  ", "a ||| b [X,1] <s>", "the pump and " * 2000 + "4711", "x" * 100_000, "one\u2028two\r", "..."]
    output = termwise("translate", "--model", model, stdin="\n".join(lines)).split("\n")
    assert len(output) == len(lines) + 1
    assert [output[i] for i in (0, 1, 4, 6)] == [lines[i] for i in (0, 1, 4, 6)]
    assert all(text in output[2] for text in ("|||", "[X,1]", "<s>"))
    assert output[3].count("Pumpe") == 2000
    assert "4711" in output[3]


def test_the_report(model, tmp_path):
    terms = write(tmp_path / "terms", ["", "chain\tKette\tvalve\tVentil"])
    options = ["--glossary", EXAMPLES / "glossary.csv", "--terms", terms, "--report", tmp_path / "report"]
    termwise("translate", "--model", model, *options, stdin="Check the tyre at {x}.\nCheck the chain.\n")
    assert [json.loads(line) for line in (tmp_path / "report").read_text().splitlines()] == [
        {
            "line": 1,
            "terms": [{"source": "tyre", "target": "Mantel", "output": "Mantel", "how": "forced"}],
            "protected": ["{x}"],
        },
        {
            "line": 2,
            "terms": [{"source": "chain", "target": "Kette", "output": "Kette", "how": "model"}],
            "absent": [{"source": "valve", "target": "Ventil"}],
        },
    ]


def test_the_first_glossary_wins(model, tmp_path):
    first, second = (
        write(tmp_path / "a.tsv", ["pump\tErste"]),
        write(tmp_path / "b.tsv", ["Pump\tPumpe", "chain\tZweite"]),
    )
    output = termwise(
        "translate", "--model", model, "--glossary", first, "--glossary", second, stdin="the pump and the chain"
    )
    assert "Erste" in output
    assert "Zweite" in output


def test_a_pipe_gets_each_answer_at_once(model):
    with subprocess.Popen(
        command("translate", "--model", model), stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        for _ in range(2):
            process.stdin.write(b"Check the pump.\n")
            assert process.stdout.readline().decode() == "Prüfen Sie die Pumpe.\n"


def test_recase(model):
    assert termwise("recase", "--model", model, stdin=" prüfen sie  die pumpe. ") == " Prüfen Sie  die Pumpe. \n"
    assert termwise("recase", "--model", model, stdin="die pumpe xt3 a100") == "Die Pumpe XT3 A100\n"


def test_a_failure_leaves_the_old_output(model, tmp_path):
    output = write(tmp_path / "out", ["old"])
    message = refusal("translate", "--model", model, "-o", output, stdin=b"Check the pump.\n" * 3000 + b"\xff\n")
    assert "standard input:3001: invalid UTF-8" in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old\n"]


def test_bad_input(model, tmp_path):
    translate = ["translate", "--model", model]
    assert "No space left on device" in refusal(*translate, "-o", "/dev/full", stdin="pump")
    assert "g.csv:1: no German column" in refusal(
        *translate, "--glossary", write(tmp_path / "g.csv", ["English,Notes", "a,b"])
    )
    assert "g.csv:2:" in refusal(*translate, "--glossary", write(tmp_path / "g.csv", ["en,de,exact", "a,b,maybe"]))
    assert "has 2 lines but" in refusal(*translate, "--terms", write(tmp_path / "t", ["a\tb"]), stdin="a\nb\n")
    assert "t:1: term 1 has no target" in refusal(*translate, "--terms", write(tmp_path / "t", ["a"]), stdin="a\n")
    assert "from en to de" in refusal(*translate, "--from", "fr", status=2)
    assert "--frob" in refusal(*translate, "--frob", status=2)


def test_a_newcomers_slips(model):
    bare = attempt()
    assert bare.returncode == 2 and bare.stdout.decode() == termwise("help") == termwise("--help")
    assert 'no command "translat"' in refusal("translat", status=2)
    assert "goes to standard input" in refusal("translate", "Check the pump.", "--model", model)
    assert "does not compress" in refusal("lm", "train", "--output", "a.arpa.gz", status=2)


def test_a_newer_model_is_refused(model, tmp_path):
    manifest = shutil.copytree(model, tmp_path / "model") / "manifest.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "version": 99}))
    assert "format 99, newer" in refusal("translate", "--model", manifest.parent)
