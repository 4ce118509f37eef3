"""Starting a server for a test, and calling it."""

import http.client
import json
import os
import socket
import subprocess
import time
from dataclasses import dataclass
from urllib.parse import urlencode

PAIR = {"from": "en", "to": "de"}
LANGS = {"source_lang": "en", "target_lang": "de"}


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    """On leaving, it must end cleanly on SIGTERM, unless the test has ended it."""

    def __init__(self, program, *arguments, key=None):
        words = [os.environ.get("TERMWISE_SERVER", program), "serve", "--port", 0, *arguments]
        environment = os.environ | ({"TERMWISE_API_KEY": key} if key else {})
        self.process = subprocess.Popen(map(str, words), stderr=subprocess.PIPE, text=True, env=environment)
        self.log = ""
        while "listening on " not in (line := self.process.stderr.readline()):
            assert line, self.log
            self.log += line
        self.port = int(line.rsplit(":", 1)[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.process.terminate()
            assert self.wait() == 0, self.log

    def wait(self):
        try:
            self.log += self.process.communicate(timeout=60)[1]
        finally:
            self.process.kill()
        return self.process.returncode

    def call(self, method, path, data=None, *, query=None, form=None, body=None, headers=None):
        kind = {}
        if data is not None:
            body, kind = json.dumps(data), {"Content-Type": "application/json"}
        if form is not None:
            body, kind = urlencode(form, doseq=True), {"Content-Type": "application/x-www-form-urlencoded"}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=100)
        try:
            connection.request(method, path + (f"?{urlencode(query)}" if query else ""), body, kind | (headers or {}))
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())
        finally:
            connection.close()

    def ok(self, *arguments, **options):
        reply = self.call(*arguments, **options)
        assert reply.status < 300, reply.body
        return reply.json if reply.headers["Content-Type"] == "application/json" else reply.body

    def refusal(self, status, *arguments, **options):
        reply = self.call(*arguments, **options)
        assert reply.status == status, reply.body
        (message,) = reply.json.values()
        return message

    def translate(self, text, **options):
        return self.ok("POST", "/api/translate", {"text": text, **PAIR, **options})["translations"][0]

    def store(self, entries, name="terms"):
        data = {"name": name, "entries": entries, "entries_format": "tsv", **LANGS}
        return self.ok("POST", "/v2/glossaries", data)["glossary_id"]

    def connect(self, first=b""):
        client = socket.create_connection(("127.0.0.1", self.port), timeout=100)
        client.sendall(first)
        return client

    def start_post(self, path, body, kind="application/json"):
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
        return self.connect(head.encode() + body)

    def wait_for_load(self, lane, load):
        line = f'termwise_requests_in_lane{{lane="{lane}"}} {load}\n'.encode()
        deadline = time.monotonic() + 60
        while line not in self.ok("GET", "/metrics"):
            assert time.monotonic() < deadline
            time.sleep(0.01)


def read_reply(client):
    response = http.client.HTTPResponse(client)
    response.begin()
    return Reply(response.status, response.headers, response.read())
