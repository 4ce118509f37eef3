"""The server under a mixed load, and killed while it writes."""

import json
import random
import socket
import struct
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from html import escape
from itertools import count

from harness import EN_DE, Bench, read_lines, row, write_lines
from load import LANGS, Server, request
from neural import ENGLISH, sample
from serving import serve, statistical_model

MINUTES = 10
CLIENTS = 16
KILLS = 100


class Mix:
    """Each kind of request checks its own reply."""

    def __init__(self, server: Server, known: dict[str, dict[str, str]]) -> None:
        self.server, self.known, self.lines = server, known, list(known["latency_optimized"])

    def translate(self, texts: list[str], **options: object) -> list[str]:
        status, body = self.server.call("POST", "/v2/translate", {"text": texts, **LANGS, **options})
        assert status == 200, body
        return [item["text"] for item in json.loads(body)["translations"]]

    def statistical(self, chance: random.Random, model_type: str = "latency_optimized", most: int = 20) -> None:
        texts = chance.sample(list(self.known[model_type]), chance.randint(1, most))
        assert self.translate(texts, model_type=model_type) == [self.known[model_type][text] for text in texts]

    def neural(self, chance: random.Random) -> None:
        self.statistical(chance, "quality_optimized", 2)

    def new_words(self, chance: random.Random) -> None:
        words = " ".join("".join(chance.choices("abcdefghijklmnoprstu", k=7)) + "s" for _ in range(10))
        (text,) = self.translate(
            [f'Use <x id="1"></x> <b>{escape(chance.choice(self.lines))}</b> {words}'], tag_handling="xml"
        )
        assert text.count('<x id="1"></x>') == text.count("</b>") == 1

    def document(self, chance: random.Random) -> None:
        texts = chance.sample(self.lines, 200)
        expected = "\n".join(self.known["latency_optimized"][text] for text in texts).encode()
        assert self.server.call("POST", "/api/document?name=a.txt&to=de", "\n".join(texts).encode()) == (200, expected)

    def glossary(self, chance: random.Random) -> None:
        target = "Z" + "".join(chance.choices("aeiklmnor", k=9))
        entries = "".join(f"term{i}\tBegriff{i}\n" for i in range(chance.randrange(3000))) + f"file\t{target}"
        made = json.loads(self.server.call("POST", "/v2/glossaries", {"name": "a", "entries": entries, **LANGS})[1])
        assert target in self.translate(["Open the files."], glossary_id=made["glossary_id"])[0]
        assert self.server.call("DELETE", f"/v2/glossaries/{made['glossary_id']}")[0] == 204

    def malformed(self, chance: random.Random) -> None:
        data = {"text": [f"<p>{escape(chance.choice(self.lines))}</p>"], "tag_handling": chance.choice(["xml", "html"])}
        message = bytearray(request("POST", "/v2/translate", data | LANGS))
        for _ in range(chance.randint(1, 4)):
            message[chance.randrange(len(message))] = chance.choice(b'\0\xff\r\n <>&"\\{[0:%')
        with self.server.connect() as client:
            client.sendall(message)
            client.shutdown(socket.SHUT_WR)
            assert not client.recv(1 << 16).startswith(b"HTTP/1.1 5")

    def dropped(self, chance: random.Random) -> None:
        model_type = chance.choice(["latency_optimized"] * 9 + ["quality_optimized"])
        texts = chance.sample(self.lines, chance.choice([1, 1, 100]))
        message = request("POST", "/v2/translate", {"text": texts, "model_type": model_type, **LANGS})
        with self.server.connect() as client:
            client.sendall(message[: chance.choice([None, chance.randrange(len(message))])])
            # Half of them are reset instead of closed.
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", chance.randrange(2), 0))

    def run(self, seed: int, end: float) -> Counter[str]:
        chance = random.Random(seed)
        kinds = {
            self.statistical: 30,
            self.neural: 3,
            self.new_words: 20,
            self.document: 1,
            self.glossary: 5,
            self.malformed: 30,
            self.dropped: 10,
        }
        done: Counter[str] = Counter()
        while time.monotonic() < end:
            (kind,) = chance.choices(list(kinds), list(kinds.values()))
            kind(chance)
            done[kind.__name__] += 1
        return done


def mixed_load(bench: Bench) -> None:
    every = write_lines(bench.work / "lines", read_lines(bench.data / ENGLISH["manuals"]))
    models = {
        "latency_optimized": (statistical_model(bench), every),
        "quality_optimized": (bench.neural_model, sample(bench, ENGLISH["manuals"], 200)),
    }
    known = {}
    for model_type, (model, text) in models.items():
        output = bench.termwise("translate", text, "--model", model, *EN_DE, threads=bench.cores).output
        known[model_type] = dict(zip(read_lines(text), output.split("\n")[:-1], strict=True))
    with serve(bench, *(model for model, _ in models.values())) as server, ThreadPoolExecutor(CLIENTS) as clients:
        end = time.monotonic() + 60 * MINUTES
        running = [clients.submit(Mix(server, known).run, seed, end) for seed in range(CLIENTS)]
        memory = []
        for _ in range(MINUTES):
            time.sleep(60)
            memory.append(f"{server.megabytes('RssAnon'):.0f}")
        done = sum((client.result() for client in running), Counter[str]())
    assert server.process.returncode == 0
    row("mixed load", "requests, all answered rightly", ", ".join(f"{n:,} {kind}" for kind, n in done.most_common()))
    row("mixed load", "MB of heap after each minute", ", ".join(memory))


def kills(bench: Bench) -> None:
    """Four clients each store a glossary, and replace its entries again and again."""
    chance = random.Random(1)
    stored: dict[str, int] = {}
    writes = count(1)
    acknowledged = []

    def entries(version: int) -> str:
        return "\n".join(f"term{i}\tv{version}" for i in range(1 + version * 7919 % 5000))

    def write(server: Server, tried: dict[str, int]) -> None:
        with suppress(OSError):
            version = next(writes)
            made = server.call("POST", "/v2/glossaries", {"name": "a", "entries": entries(version), **LANGS})[1]
            glossary = json.loads(made)["glossary_id"]
            while True:
                stored[glossary] = version
                acknowledged.append(version)
                tried[glossary] = version = next(writes)
                assert (
                    server.call(
                        "PUT", f"/v3/glossaries/{glossary}/dictionaries", {"entries": entries(version), **LANGS}
                    )[0]
                    == 200
                )

    tried: dict[str, int] = {}
    for done in range(KILLS + 1):
        with serve(bench, statistical_model(bench)) as server, ThreadPoolExecutor(4) as clients:
            for glossary, version in stored.items():
                found = server.call("GET", f"/v2/glossaries/{glossary}/entries")[1].decode()
                # A write that was not acknowledged may be there too, but only whole.
                stored[glossary] = version if found == entries(version) else tried[glossary]
                assert found == entries(stored[glossary])
            if done < KILLS:
                threading.Timer(chance.uniform(0.02, 0.3), server.process.kill).start()
                list(clients.map(write, [server] * 4, [tried] * 4))
    row(f"{KILLS} kills", "none lost", f"{len(acknowledged):,} acknowledged writes to {len(stored)} glossaries")
