"""The server and the Python module beside the command line."""

import statistics
import subprocess
import sys
import time
from contextlib import AbstractContextManager
from pathlib import Path

from harness import EN_DE, Bench, read_lines, row, run, write_lines
from load import LANGS, Server, receive, request, started, translate_each
from neural import ENGLISH, converted, sample

CLIENTS = 32
ROUNDS = 3
PYTHON_PROGRAM = """
import sys
sys.path.insert(0, sys.argv[1])
import termwise
translator = termwise.Translator(sys.argv[2], source_lang="en", target_lang="de")
print(*translator.translate(open(sys.argv[3]).read().split("\\n")[:-1]), sep="\\n")
"""


def statistical_model(bench: Bench) -> Path:
    model = bench.work / "model"
    return model if model.exists() else bench.train("en-de-techdocs", "en", "de", threads=bench.cores)[0]


def serve(bench: Bench, *models: object, languages: list[str] = EN_DE) -> AbstractContextManager[Server]:
    store = bench.work / "glossaries.sqlite"
    return started(bench.programs / "termwise", "serve", "--port", 0, "--store", store, *languages, "--model", *models)


def cases(bench: Bench) -> list[tuple[str, object, Path]]:
    names = [*ENGLISH.values(), *(name.replace("test", "dev") for name in ENGLISH.values())]
    mixed = write_lines(bench.work / "mixed", (line for name in names for line in read_lines(bench.data / name)))
    neural = [(f"neural, {kind}", bench.neural_model, sample(bench, name, 400)) for kind, name in ENGLISH.items()]
    return [("statistical", statistical_model(bench), mixed), *neural]


def start_up(bench: Bench, model: object) -> float:
    empty = write_lines(bench.work / "empty", [])
    return min(bench.termwise("translate", empty, "--model", model, *EN_DE).wall for _ in range(3))


def server_throughput(bench: Bench) -> None:
    folder = converted(bench, bench.neural_model)
    for what, model, text in cases(bench):
        lines = read_lines(text)
        start = start_up(bench, model)
        by_command, by_server = [], []
        for _ in range(ROUNDS):
            done = bench.termwise("translate", text, "--model", model, *EN_DE, threads=bench.cores)
            by_command.append(done.wall - start)
            with serve(bench, model) as server:
                seconds, translations = translate_each(server, lines, CLIENTS)
            assert translations == done.output.split("\n")[:-1]
            by_server.append(seconds)
        command, own = statistics.median(by_command), statistics.median(by_server)
        row(what, "command line", f"{len(lines) / command:.1f} lines a second")
        row(what, f"server, {CLIENTS} clients", f"{len(lines) / own:.1f} lines a second, {command / own:.0%}")
        for batch in (1, 16) if folder and model == bench.neural_model else ():
            with started(sys.executable, Path(__file__).with_name("peer_server.py"), model, folder, batch) as server:
                seconds = translate_each(server, lines, CLIENTS)[0]
            row(
                what,
                f"Python and CTranslate2, batch {batch}",
                f"{len(lines) / seconds:.1f} lines a second, {seconds / own:.2f} times",
            )


def server_latency(bench: Bench) -> None:
    """Each line goes to the command through a pipe and to the server, in turn."""
    for what, model, text in cases(bench)[::2]:
        lines = read_lines(text)[:: 5 if what == "statistical" else 2]
        words = map(str, [bench.programs / "termwise", "translate", "--model", model, *EN_DE])
        with (
            subprocess.Popen(list(words), stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as command,
            serve(bench, model) as server,
            server.connect() as client,
        ):
            assert command.stdin and command.stdout
            piped, added = [], []
            for line in lines:
                message = request("POST", "/v2/translate", {"text": [line], **LANGS})
                # Each program's helper threads spin for a moment after their work.
                time.sleep(0.005)
                start = time.perf_counter()
                command.stdin.write(f"{line}\n".encode())
                command.stdout.read(1 << 16)
                piped.append(time.perf_counter() - start)
                time.sleep(0.005)
                start = time.perf_counter()
                client.sendall(message)
                assert receive(client)[0] == 200
                added.append(time.perf_counter() - start - piped[-1])
            usual, more = (1000 * statistics.median(times) for times in (piped, added))
            row(f"{what}, one client", "server", f"{more:.2f} ms added to {usual:.1f} ms")
            with server.connect() as other:
                other.sendall(request("POST", "/api/document?name=a.txt&to=de", text.read_bytes() * 50))
                time.sleep(2)
                beside = statistics.median(translate_each(server, [line], 1)[0] for line in lines[:50])
            row(f"{what}, one client beside a document", "server", f"{1000 * beside:.1f} ms")


def python_module(bench: Bench) -> None:
    """Whole programs, from their start to the last line written."""
    for what, model, text in cases(bench)[::2]:
        by_command, by_python = [], []
        for _ in range(ROUNDS + 2):
            command = bench.termwise("translate", text, "--model", model, *EN_DE, threads=bench.cores)
            python = run(sys.executable, "-c", PYTHON_PROGRAM, bench.programs.parent / "python", model, text)
            assert python.output == command.output
            by_command.append(command.wall)
            by_python.append(python.wall)
        usual, own = statistics.median(by_command), statistics.median(by_python)
        row(what, "Python", f"{own:.2f} s against {usual:.2f} s, {own / usual - 1:+.1%}")
