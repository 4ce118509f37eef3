"""Who may call the server, its limits, and how it ends."""

import json
import random
import resource
import socket
import sqlite3
import threading
from contextlib import ExitStack, closing, suppress
from http.client import HTTPException

import deepl
import pytest

from conftest import refusal
from servers import LANGS, PAIR, read_reply

REQUEST = {"text": ["Replace the battery."], **LANGS}


def test_another_address_than_loopback_needs_a_key(model, tmp_path):
    assert "needs an API key" in refusal("serve", "--model", model, "--host", "0.0.0.0", "--port", 0, status=2)
    (tmp_path / "key").write_text("\n")
    assert "has no key" in refusal("serve", "--model", model, "--api-key-file", tmp_path / "key")


def test_a_port_in_use(server, model):
    assert "already in use" in refusal("serve", "--model", model, "--port", server.port)


def test_the_key_guards_all_but_what_tells_nothing(serve, model, tmp_path):
    (tmp_path / "key").write_text("\ufeffsecret\r\n")
    with serve("--model", model, "--api-key-file", tmp_path / "key") as server:
        for path, operations in server.ok("GET", "/openapi.json")["paths"].items():
            for method in set(operations) - {"parameters"}:
                for headers in ({}, {"Authorization": "Bearer secre"}):
                    status = server.call(method.upper(), path.format(id="a"), headers=headers).status
                    assert status == (200 if path in ("/health", "/languages") else 403)
        assert server.ok("POST", "/v2/translate", form=REQUEST | {"auth_key": "secret"})
        assert server.ok("GET", "/metrics", headers={"Authorization": "Bearer secret", "Host": "mt.example.com"})
        assert deepl.DeepLClient("secret", server_url=server.url).list_glossaries() == []
        with pytest.raises(deepl.AuthorizationException):
            deepl.DeepLClient("other", server_url=server.url).get_usage()


def test_pages_of_other_sites_are_kept_out(serve, model):
    with serve("--model", model, "--allow-origin", "https://CAT.example.com/") as server:
        foreign = [
            {"Origin": origin}
            for origin in ("https://example.com", "null", "http://127.0.0.1:1", "https://cat.example.com.example.org")
        ]
        foreign += [
            {"Host": host, "Origin": f"http://{host}"}
            for host in ("example.com", "127.0.0.1.example.com", "localhost.example.com:80")
        ]
        for headers in [*foreign, {"Sec-Fetch-Site": "cross-site"}]:
            reply = server.call("POST", "/v2/translate", form=REQUEST, headers=headers)
            assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (403, None)
        for headers in ({"Origin": server.url}, {"Host": "localhost:1"}, {"Host": "[::1]:1"}):
            assert server.ok("POST", "/v2/translate", REQUEST, headers=headers)
        page = server.call("GET", "/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"})
        assert page.status == 200 and "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        for method, status in (("OPTIONS", 204), ("POST", 400)):
            reply = server.call(method, "/translate", headers={"Origin": "https://cat.example.com"})
            assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (status, "https://cat.example.com")


def test_limits_of_size(server):
    assert "limit of 1 MiB" in server.refusal(413, "POST", "/v2/translate", REQUEST | {"text": ["a" * 8_000_000]})
    assert "limit of 1 MiB" in server.refusal(413, "POST", "/translate", body=iter([b"a" * 100_000] * 11))
    assert "10000 texts" in server.refusal(413, "POST", "/v2/translate", REQUEST | {"text": ["a"] * 10_001})
    assert server.call("GET", "/health", headers={"Cookie": "a" * 20_000}).status == 431
    with server.connect(b"POST /api/document HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n") as client:
        assert "limit of 32 MiB" in read_reply(client).json["message"]


def test_a_full_queue_refuses_only_its_own_kind(server, tmp_path):
    body = json.dumps({"name": "a"}).encode()
    with ExitStack() as stack:
        # Another writer holds the store, so these requests wait.
        other = stack.enter_context(closing(sqlite3.connect(tmp_path / "store.sqlite")))
        other.execute("BEGIN IMMEDIATE")
        waiting = [stack.enter_context(server.start_post("/v3/glossaries", body)) for _ in range(260)]
        server.wait_for_load("glossary", 260)
        reply = server.call("POST", "/v3/glossaries", {"name": "a"})
        assert (reply.status, reply.headers["Retry-After"]) == (429, "1")
        assert server.ok("POST", "/v2/translate", REQUEST)
        other.rollback()
        assert {read_reply(client).status for client in waiting} == {201}


def test_slow_clients_give_way_and_are_dropped(server):
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    starts = [b"", b"POST /translate HTTP/1.1\r\nHo", b"POST /translate HTTP/1.1\r\nContent-Length: 99\r\n\r\nq="]
    with ExitStack() as stack:
        slow = [stack.enter_context(server.connect(starts[i % 3])) for i in range(2100)]
        assert server.ok("POST", "/v2/translate", REQUEST)
        assert [client.recv(1) for client in slow[-3:]] == [b""] * 3


def test_malformed_requests_are_refused_and_no_text_is_logged(server):
    expected = server.ok("POST", "/v2/translate", REQUEST)
    kind = {"Content-Type": "application/json"}
    for body in (
        b"{",
        b"[]",
        b'{"text": ["\xff"]}',
        b'{"text": ["\\ud800"]}',
        b'{"a": 1e999}',
        b'{"text":' + b"[" * 400_000 + b"]" * 400_000 + b"}",
    ):
        assert server.call("POST", "/v2/translate", body=body, headers=kind).status == 400
    assert "NUL" in server.refusal(400, "POST", "/v2/translate", REQUEST | {"text": ["a\0"]})
    assert "UTF-8" in server.refusal(400, "POST", "/v2/translate", form=REQUEST | {"text": b"\xe4"})
    assert "Content-Type" in server.refusal(415, "POST", "/v2/translate", body=json.dumps(REQUEST))
    assert server.call("GET", "/v2/translate").headers["Allow"] == "POST"
    chance = random.Random(1)
    body = json.dumps(REQUEST | {"tag_handling": "xml", "text": ["<a>secret <b>battery</b></a>"]}).encode()
    whole = b"POST /v2/translate HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (
        len(body),
        body,
    )
    for _ in range(500):
        damaged = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            damaged[chance.randrange(len(damaged))] = chance.choice(b'\0\xff\r\n <>&"\\{[0:%')
        with server.connect(damaged) as client:
            client.shutdown(socket.SHUT_WR)
            assert not client.makefile("rb").read().startswith(b"HTTP/1.1 5")
    assert server.ok("POST", "/v2/translate", REQUEST) == expected
    server.process.terminate()
    assert (server.wait(), server.log) == (0, "")


def test_sigterm_lets_running_requests_finish(server, tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as other, server.connect() as idle:
        other.execute("BEGIN IMMEDIATE")
        with server.start_post("/v3/glossaries", b'{"name": "a"}') as running:
            server.wait_for_load("glossary", 1)
            server.process.terminate()
            assert idle.recv(1) == b""
            with pytest.raises(ConnectionRefusedError):
                server.connect()
            other.rollback()
            reply = read_reply(running)
    assert (reply.status, reply.headers["Connection"], server.wait()) == (201, "close", 0)


def test_acknowledged_glossaries_survive_kill_9(serve, model, tmp_path):
    chance = random.Random(1)
    acknowledged = {}
    for round in range(6):
        with serve("--model", model) as server:
            for glossary, entries in acknowledged.items():
                assert server.ok("GET", f"/v2/glossaries/{glossary}/entries").decode() == entries
            killer = threading.Timer(chance.uniform(0, 0.05), server.process.kill)
            with suppress(OSError, HTTPException):
                for count in range(1, 150):
                    entries = "\n".join(f"a{i}\tb{round}" for i in range(100 * count))
                    acknowledged[server.store(entries)] = entries
                    if count == 1:
                        killer.start()
            assert server.wait() == -9
    assert (tmp_path / "store.sqlite").stat().st_mode & 0o077 == 0


def test_a_store_of_format_1_opens(serve, model, tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as store:
        store.executescript("""
            PRAGMA application_id = 1415009139;
            PRAGMA user_version = 1;
            CREATE TABLE glossaries (id TEXT PRIMARY KEY, name TEXT, created TEXT);
            CREATE TABLE dictionaries (revision INTEGER, glossary, source_lang, target_lang, sources, terms);
            INSERT INTO glossaries VALUES ('a', 'Old', '2027-01-01T00:00:00.000Z');
            INSERT INTO dictionaries VALUES (1, 'a', 'en', 'de', 1, 'IT\tEDV\tpreferred\tnoun\t1\t1\n');
        """)
    with serve("--model", model) as server:
        (term,) = server.ok("GET", "/api/glossaries/a/terms", query=PAIR)["terms"]
    assert list(term.values()) == ["IT", "EDV", "preferred", "noun", True, True]


def test_two_servers_share_a_store(serve, server, model):
    glossary = server.store("battery\tZelle")
    assert "Zelle" in server.translate("The battery", glossary_id=glossary)["text"]
    with serve("--model", model) as other:
        other.ok("PUT", f"/v3/glossaries/{glossary}/dictionaries", {"entries": "battery\tPack", **LANGS})
    assert "Pack" in server.translate("The battery", glossary_id=glossary)["text"]


@pytest.mark.parametrize(
    ("statements", "cause"),
    [("", "another program's"), ("PRAGMA application_id = 1415009139; PRAGMA user_version = 2", "later version")],
)
def test_a_foreign_store_is_left_alone(model, tmp_path, statements, cause):
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.executescript(f"CREATE TABLE a (b); {statements}")
    before = (tmp_path / "other").read_bytes()
    assert cause in refusal("serve", "--model", model, "--port", 0, "--store", tmp_path / "other")
    assert (tmp_path / "other").read_bytes() == before
