"""Starting servers, and putting them under load on loopback."""

import json
import re
import selectors
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LANGS = {"source_lang": "EN", "target_lang": "DE"}


@dataclass
class Server:
    process: "subprocess.Popen[str]"
    port: int

    def connect(self) -> socket.socket:
        client = socket.create_connection(("127.0.0.1", self.port))
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return client

    def call(self, method: str, path: str, data: object = b"") -> tuple[int, bytes]:
        with self.connect() as client:
            client.sendall(request(method, path, data))
            return receive(client)

    def ok(self, method: str, path: str, data: object) -> bytes:
        status, body = self.call(method, path, data)
        assert status < 300, body
        return body

    def megabytes(self, kind: str) -> float:
        """RssAnon is resident memory without the models' mapped files, and VmHWM the peak with them."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{kind}:")[1].split()[0]) / 1024


@contextmanager
def started(*command: object) -> Iterator[Server]:
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            ready = next(line for line in process.stderr if "listening on" in line)
            yield Server(process, int(ready.rsplit(":", 1)[1]))
        finally:
            process.terminate()


def request(method: str, path: str, data: object) -> bytes:
    body = data if isinstance(data, bytes) else json.dumps(data).encode()
    head = (
        f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    )
    return head.encode() + b"\r\n\r\n" + body


def receive(client: socket.socket) -> tuple[int, bytes]:
    data = bytearray()
    while more := client.recv(1 << 16):
        data += more
        start = data.find(b"\r\n\r\n") + 4
        length = re.search(rb"Content-Length: (\d+)", data[:start])
        if start >= 4 and len(data) - start == (int(length[1]) if length else 0):
            return int(data[9:12]), bytes(data[start:])
    raise ConnectionError("closed without a reply")


def translate_each(server: Server, lines: list[str], clients: int, **options: Any) -> tuple[float, list[str]]:
    """Each client sends a line once its last is answered. Returns the seconds and the translations."""
    waiting = [
        (i, request("POST", "/v2/translate", {"text": [line], **LANGS, **options})) for i, line in enumerate(lines)
    ]
    waiting.reverse()
    replies = [b""] * len(lines)
    with selectors.DefaultSelector() as selector:

        def send_next(client: socket.socket) -> None:
            if not waiting:
                return client.close()
            index, message = waiting.pop()
            client.sendall(message)
            selector.register(client, selectors.EVENT_READ, (client, index))
            return None

        connected = [server.connect() for _ in range(clients)]
        start = time.perf_counter()
        for client in connected:
            send_next(client)
        while selector.get_map():
            for key, _ in selector.select():
                client, index = key.data
                selector.unregister(client)
                replies[index] = receive(client)[1]
                send_next(client)
        seconds = time.perf_counter() - start
    return seconds, [json.loads(reply)["translations"][0]["text"] for reply in replies]
