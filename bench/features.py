"""Each feature through each interface that offers it, on a tiny input, a usual one and one ten times as large."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from random import Random

from harness import EN_DE, Bench, read_lines, row, run, write_lines
from load import LANGS, Server
from serving import serve, statistical_model
from writers import Pairs, write_as

EXAMPLES = Path(__file__).parents[1] / "examples"
NEWS = "mono-en-news/wmt.train.en"
PYTHON_START = """
import sys
sys.path.insert(0, sys.argv[1])
import termwise
files = sys.argv[2:]
en_de = {"source_lang": "en", "target_lang": "de"}
def lines(path): return open(path).read().split("\\n")[:-1]
"""
TEXTS_IN_A_REQUEST = 1000
# The name of an interface, its seconds and its megabytes.
Timing = tuple[str, float, float]
Timings = Iterator[Timing]


@cache
def shuffled(path: Path) -> list[str]:
    """Files of one length get the same order."""
    lines = read_lines(path)
    Random(1).shuffle(lines)
    return lines


class Interfaces:
    """On all cores, by the clock. A program is timed from its start, and a server once it listens."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.output = bench.work / "output"

    def compare(self, what: str, sizes: tuple[int, int], measure: Callable[[int], Timings]) -> None:
        tiny, usual = sizes
        for runs in zip(*(list(measure(size)) for size in (tiny, usual, 10 * usual)), strict=True):
            cells = [f"{seconds:.2f} s, {megabytes:.0f} MB" for _, seconds, megabytes in runs]
            row(f"{what}: {tiny:,}, {usual:,}", runs[0][0], " | ".join([*cells, f"{runs[2][1] / runs[1][1]:.1f}"]))

    def command(self, *arguments: object) -> Timing:
        done = run(self.bench.programs / "termwise", *arguments, stdout=self.output)
        return "command", done.wall, done.megabytes

    def python(self, code: str, *files: object) -> Timing:
        package = self.bench.programs.parent / "python"
        done = run(sys.executable, "-S", "-c", PYTHON_START + code, package, *files, stdout=self.output)
        return "Python", done.wall, done.megabytes

    def server(self, model: object, work: Callable[[Server], object], languages: list[str] = EN_DE) -> Timing:
        with serve(self.bench, model, languages=languages) as server:
            start = time.perf_counter()
            work(server)
            return "server", time.perf_counter() - start, server.megabytes("VmHWM")

    def lines(self, name: str, size: int) -> list[str]:
        return (shuffled(self.bench.data / name) * 2)[size : 2 * size]

    def text(self, name: str, size: int) -> Path:
        return write_lines(self.bench.work / f"text{Path(name).suffix}", self.lines(name, size))

    def pairs(self, size: int) -> Pairs:
        return list(zip(*(self.lines(f"en-de-news/train.{side}", size) for side in ("en", "de")), strict=True))

    def corpus(self, size: int) -> Path:
        for side in ("en", "de"):
            self.text(f"en-de-news/train.{side}", size)
        return self.bench.work / "text"


def time_translating(bench: Bench) -> None:
    each = Interfaces(bench)

    def translate(model: object, name: str, pair: tuple[str, str], size: int) -> Timings:
        text, languages = each.text(name, size), ["--from", pair[0], "--to", pair[1]]
        yield each.command("translate", text, "--model", model, *languages)
        opened = f"termwise.Translator(files[0], source_lang={pair[0]!r}, target_lang={pair[1]!r})"
        yield each.python(f"print(*{opened}.translate(lines(files[1])), sep='\\n')", model, text)
        lines = read_lines(text)
        parts = [lines[first : first + TEXTS_IN_A_REQUEST] for first in range(0, size, TEXTS_IN_A_REQUEST)]
        bodies = [{"text": part, "target_lang": pair[1]} for part in parts]
        yield each.server(model, lambda server: [server.ok("POST", "/v2/translate", b) for b in bodies], languages)

    statistical, korean = statistical_model(bench), bench.work / "korean"
    if not korean.exists():
        each.command("train", bench.data / "ko-en-techdocs/train", "--from", "ko", "--to", "en", "--out", korean)
    bench.termwise("translate", *bench.neural_arguments())
    for what, model, name, pair, usual in [
        ("statistical", statistical, NEWS, ("en", "de"), 1000),
        ("from Korean", korean, "ntrex128/test.ko", ("ko", "en"), 190),
        ("neural", bench.neural_model, "ntrex128/test.en", ("en", "de"), 40),
    ]:
        each.compare(f"translate, {what}, lines", (1, usual), partial(translate, model, name, pair))


def time_learning(bench: Bench) -> None:
    each = Interfaces(bench)
    model = bench.work / "timed"

    def train(size: int, pairs_an_update: int = 0, **options: object) -> Timings:
        if pairs_an_update:
            options |= {"updates": max(size // pairs_an_update, 1), "dev": str(bench.dev("en-de-news", 10))}
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        yield each.command("train", each.corpus(size), *EN_DE, "--out", model, *flags)
        yield each.python(f"termwise.train(files[0], out=files[1], **en_de, **{options})", each.corpus(size), model)

    def with_corpus(name: str, size: int) -> Timings:
        yield each.command(name, each.corpus(size), *EN_DE)
        yield each.python(f"print(len(termwise.{name}(files[0], **en_de)))", each.corpus(size))

    each.compare("train, statistical, pairs", (30, 2900), train)
    each.compare("train, neural, pairs", (30, 2900), partial(train, pairs_an_update=290, engine="neural"))
    each.compare("fine-tune, pairs", (10, 290), partial(train, pairs_an_update=145, base=bench.neural_model))
    for name in ("mine", "align"):
        each.compare(f"{name}, pairs", (30, 2900), partial(with_corpus, name))


def time_tools(bench: Bench) -> None:
    each = Interfaces(bench)
    lm = bench.work / "news.lm"

    def command(name: str, arguments: list[object], size: int) -> Timings:
        yield each.command(*arguments, each.text(name, size))

    def score(size: int) -> Timings:
        references = each.lines(NEWS, size)
        outputs = write_lines(bench.work / "outputs", (line.replace(" the ", " a ") for line in references))
        yield each.command("score", outputs, "--ref", each.text(NEWS, size), "--to", "en")
        code = "print(termwise.score(lines(files[0]), lines(files[1]), target_lang='en').bleu)"
        yield each.python(code, outputs, each.text(NEWS, size))

    each.compare("lm train, lines", (10, 7000), partial(command, NEWS, ["lm", "train", "--lang", "en", "-o", lm]))
    each.compare("lm query, lines", (1, 7000), partial(command, NEWS, ["lm", "query", "--lang", "en", lm]))
    each.compare("segment, lines", (1, 1000), partial(command, "ko-morph/raw.txt", ["segment"]))
    each.compare("score, lines", (1, 7000), score)


def time_formats(bench: Bench) -> None:
    """With the examples' model, whose work is slight, so that a format's own cost shows."""
    each = Interfaces(bench)
    model = bench.work / "slight"
    each.command("train", EXAMPLES / "memory.tsv", *EN_DE, "--out", model)

    def document(name: str, size: int) -> Timings:
        path = write_as(bench.work / name, [(line, "") for line in each.lines(NEWS, size)])
        yield each.command("translate", path, "--model", model)
        code = "termwise.Translator(files[0]).translate_file(files[1], files[2])"
        yield each.python(code, model, path, path.with_stem("out"))
        yield each.server(model, lambda s: s.ok("POST", f"/api/document?name={name}&to=de", path.read_bytes()))

    def memory(name: str, size: int) -> Timings:
        path = write_as(bench.work / name, each.pairs(size))
        yield each.command("translate", "--model", model, "--memory", path)
        yield each.python("termwise.Memory.read(files[0], **en_de)", path)

    def glossary(name: str, size: int) -> Timings:
        random = Random(1)
        sides = [[w for pair in each.pairs(9000) for w in pair[side].split() if w.isalpha()] for side in (0, 1)]
        terms = [(" ".join(random.sample(sides[0], 3)), " ".join(random.sample(sides[1], 2))) for _ in range(size)]
        path = write_as(bench.work / name, terms)
        yield each.command("translate", "--model", model, "--glossary", path)
        yield each.python("termwise.Glossary.read(files[0], **en_de)", path)

        def upload(server: Server) -> None:
            start = {"name": name, "entries": "a\tb", "entries_format": "tsv", **LANGS}
            place = "/api/glossaries/" + json.loads(server.ok("POST", "/v2/glossaries", start))["glossary_id"]
            server.ok("POST", f"{place}/import?name={name}&from=en&to=de", path.read_bytes())

        yield each.server(model, upload)

    for kind in ["txt", "xlf", "po", "html", "md", "docx", "xml", "json"]:
        each.compare(f"translate `.{kind}`, lines", (1, 1000), partial(document, f"a.{kind}"))
    for kind in ["tmx", "xlf", "po", "csv"]:
        each.compare(f"memory `.{kind}`, pairs", (1, 2900), partial(memory, f"a.{kind}"))
    for kind in ["csv", "xlsx", "tbx"]:
        each.compare(f"glossary `.{kind}`, terms", (10, 5000), partial(glossary, f"a.{kind}"))


def streaming(bench: Bench) -> None:
    """The command's memory on ever longer text."""
    each = Interfaces(bench)
    model = statistical_model(bench)
    for size in (7000, 70000):
        _, seconds, megabytes = each.command("translate", each.text(NEWS, size), "--model", model)
        row(f"translating {size:,} different lines", "statistical", f"{seconds:.0f} s, {megabytes:.0f} MB")
