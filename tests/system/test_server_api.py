"""Termwise's own API, LibreTranslate's options, and serving several models."""

import base64
import gzip
import json
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from openapi_schema_validator import validate as validate_value
from openapi_spec_validator import validate
from prometheus_client.parser import text_string_to_metric_families

from conftest import EN_DE, GLOSSARY, refusal, termwise, write
from servers import LANGS, PAIR, read_reply


def test_ranges_are_in_the_text_as_it_was_sent(serve, model):
    text = "🙂 <b>Check</b> the <i>brake</i> pad.\r\n\n" + unicodedata.normalize(
        "NFD", "Größe: &Replace the batteries."
    )
    with serve("--model", model, "--glossary", GLOSSARY) as server:
        result = server.translate(
            text, terms=[{"source": "check", "target": "Testen"}, {"source": "lamp", "target": "Lampe"}]
        )
    assert [text[slice(*term["source_range"])] for term in result["terms"]] == ["Check", "brake</i> pad", "batteries"]
    assert [result["text"][slice(*term["output_range"])] for term in result["terms"]] == [
        term["output"] for term in result["terms"]
    ]
    assert result["absent"] == [{"source": "lamp", "target": "Lampe"}]


def test_libretranslates_options(server):
    request = {
        "q": "Check the <b>tyre</b> &amp; chain.",
        "source": "auto",
        "target": "de",
        "format": "html",
        "alternatives": 2,
    }
    result = server.ok("POST", "/translate", request)
    assert "<b>Reifen</b>" in result["translatedText"]
    assert result["detectedLanguage"]["language"] == "en"
    assert len({result["translatedText"], *result["alternatives"]}) == 3
    assert server.ok("POST", "/translate", form=request) == result
    parts = "".join(
        f'--b\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n' for name, value in request.items()
    )
    assert (
        server.ok(
            "POST", "/translate", body=parts + "--b--\r\n", headers={"Content-Type": "multipart/form-data; boundary=b"}
        )
        == result
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.po", b'msgid "Replace the battery."\nmsgstr ""\n'),
        ("strings.xml", b'<resources><string name="a">Replace the battery.</string></resources>'),
        ("a.TXT", b"\nReplace the battery.\n\nClean the chain.\n"),
    ],
)
def test_a_document_is_what_the_command_writes(serve, model, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    expected = termwise(
        "translate", tmp_path / name, "--model", model, "--glossary", GLOSSARY, "--report", tmp_path / "report"
    ).encode()
    with serve("--model", model, "--glossary", GLOSSARY) as server:
        assert server.ok("POST", "/api/document", query={"name": name, **PAIR}, body=content) == expected
        result = server.ok("POST", "/api/document", query={"name": name, "report": "true", **PAIR}, body=content)
        assert "cannot translate" in server.refusal(
            400, "POST", "/api/document", query={"name": "a.pdf", **PAIR}, body=content
        )
    assert base64.b64decode(result["file"]) == expected
    reported = map(json.loads, (tmp_path / "report").read_text().splitlines())
    assert [line for line in result["report"] if line["terms"]] == [line for line in reported if line["terms"]]


def test_terms_are_edited_imported_and_exported_whole(server):
    glossary = server.store("battery\tZelle\ntyre\tPneu")
    path = f"/api/glossaries/{glossary}"
    rich = [
        {"source": "-flag", "target": "=SUM(1)", "status": "preferred", "case_sensitive": False, "exact": True},
        {"source": "battery", "target": "Akku", "status": "forbidden"},
    ]
    change = {"remove": [{"source": "tyre", "target": "Pneu"}], "add": rich, **PAIR}
    server.ok("PATCH", f"{path}/terms", change)
    assert "no longer" in server.refusal(409, "PATCH", f"{path}/terms", change)
    terms = server.ok("GET", f"{path}/terms", query=PAIR)
    assert terms["terms"] == [{"source": "battery", "target": "Zelle"}, *rich]
    assert server.ok("GET", f"/v2/glossaries/{glossary}/entries") == b"battery\tZelle\n-flag\t=SUM(1)"
    table = server.ok("GET", f"{path}/export", query=PAIR)
    assert b"'-flag,'=SUM(1)" in table
    other = "/api/glossaries/" + server.store("battery\tPack")
    assert server.ok("POST", f"{other}/import", query={"name": "../a.csv", **PAIR}, body=table)["imported"] == 3
    assert server.ok("GET", f"{other}/terms", query=PAIR) == terms

    query = {"name": "a.csv", **PAIR}
    old = "en;de\nsize;Größe\n".encode("windows-1252")
    assert server.refusal(400, "POST", f"{other}/import", query=query, body=old).startswith("a.csv:2: invalid UTF-8")
    assert server.ok("POST", f"{other}/import", query=query | {"encoding": "windows-1252"}, body=old)["imported"] == 1
    assert "limit of 10 MiB" in server.refusal(
        400, "POST", f"{other}/import", query=query, body=gzip.compress(b"a,b\n" * 5_000_000)
    )


def test_each_pair_gets_its_own_glossary(serve, model, back, tmp_path):
    bare = write(tmp_path / "bare.tsv", ["chain\tZug"])
    models = ["--model", model, back]
    assert "de:en=" in refusal("serve", *models, "--port", 0, "--store", tmp_path / "s", "--glossary", bare, status=2)
    with serve(*models, "--glossary", GLOSSARY, f"en:de={bare}") as server:
        assert [(model["name"], model["terms"]) for model in server.ok("GET", "/api/models")["models"]] == [
            ("model", 5),
            ("back", 4),
        ]
        assert "tyre" in server.translate("Prüfen Sie den Mantel.", **{"from": "de", "to": "en"})["text"]


@pytest.mark.parametrize("engine", ["statistical", "neural"])
def test_clients_at_once_get_what_each_would_alone(serve, model, untrained, pairs, engine):
    lines = [source for source, _ in pairs[:48]]
    folder = model if engine == "statistical" else untrained
    expected = [
        termwise("translate", "--model", folder, *EN_DE, *glossary, stdin="\n".join(lines)).splitlines()
        for glossary in ([], ["--glossary", GLOSSARY])
    ]
    with serve("--model", model, f"en:de={untrained}") as server, ThreadPoolExecutor(24) as clients:
        glossary = server.ok("POST", "/v3/glossaries", {"name": "a"})["glossary_id"]
        server.ok(
            "POST", f"/api/glossaries/{glossary}/import", query={"name": "a.csv", **PAIR}, body=GLOSSARY.read_bytes()
        )

        def ask(text, kind):
            return server.translate(text, model=folder.name, glossary_id=[None, glossary][kind])["text"]

        whole = clients.submit(ask, "\n".join(lines), 1)
        kinds = [i % 2 for i in range(len(lines))]
        assert list(clients.map(ask, lines, kinds)) == [expected[kind][i] for i, kind in enumerate(kinds)]
        assert whole.result().split("\n") == expected[1]


@pytest.mark.parametrize("engine", ["statistical", "neural"])
def test_a_sentence_passes_a_document_and_a_dropped_one_stops(serve, model, untrained, pairs, engine):
    # Far more than would end while the test waits for the lane to empty.
    text = "".join(f"{source[:-1]} and {other}\n" for source, _ in pairs[:100] for other, _ in pairs[:100]) * 20
    with serve("--model", model if engine == "statistical" else untrained, *EN_DE) as server:
        with server.start_post("/api/document?name=a.txt&to=de", text.encode()):
            server.wait_for_load("document", 1)
            assert all(server.translate(source)["text"] for source, _ in pairs[:5])
            server.wait_for_load("document", 1)
        server.wait_for_load("document", 0)
        assert b'route="/api/document",status="499"' in server.ok("GET", "/metrics")


def test_requests_may_follow_each_other_on_one_connection(server):
    body = b"q=Clean+the+chain.&source=en&target=de"
    head = b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/x-www-form-urlencoded\r\n"
    with server.connect(head + b"Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n") as client:
        assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        client.sendall(b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body))
        assert "Kette" in read_reply(client).json["translatedText"]
        client.sendall(b"HEAD /health HTTP/1.1\r\nHost: localhost\r\n\r\nGET /health HTTP/1.0\r\n\r\n")
        rest = client.makefile("rb").read()
    assert (rest.count(b"200 OK"), rest.count(b'{"status":"ok"}')) == (2, 1)


def test_metrics_count_what_was_done(serve, model):
    with serve("--model", model, "--glossary", GLOSSARY) as server:
        server.translate("Replace the battery.")
        server.call("GET", '/secret"')
        families = text_string_to_metric_families(server.ok("GET", "/metrics").decode())
    values = {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}
    assert (
        values["termwise_requests_total", "/api/translate", "200"]
        == values["termwise_requests_total", "other", "404"]
        == 1
    )
    assert values["termwise_request_seconds_bucket", "/api/translate", "+Inf"] == 1
    assert (values["termwise_characters_total",], values["termwise_terms_total", "forced"]) == (20, 1)


def test_every_described_operation_answers_as_described(server):
    description = server.ok("GET", "/openapi.json")
    validate(description)
    entries = {"entries": "a\tb", **LANGS}
    bodies = {
        "/v2/translate": {"text": ["a"], **LANGS},
        "/v2/glossaries": {"name": "a", **entries},
        "/v3/glossaries": {"name": "a", "dictionaries": [entries]},
        "/v3/glossaries/{id}": {"name": "b"},
        "/v3/glossaries/{id}/dictionaries": entries,
        "/translate": {"q": "a", "source": "auto", "target": "de", "alternatives": 1},
        "/api/translate": {"text": "a", "terms": [{"source": "a", "target": "b"}], **PAIR},
        "/api/glossaries/{id}/terms": PAIR,
    }
    values = {"resource": "glossary", "name": "a.txt", "report": "true", **LANGS, **PAIR}
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            if method == "parameters":
                continue
            query = {
                own["name"]: values[own["name"]] for own in operation.get("parameters", []) if own["name"] in values
            }
            body = bodies.get(path) if "requestBody" in operation else None
            raw = b"a\tb" if "requestBody" in operation and body is None else None
            reply = server.call(method.upper(), path.format(id=server.store("a\tb")), body, query=query, body=raw)
            content = operation["responses"][str(reply.status)].get("content", {})
            if "application/json" in content:
                validate_value(
                    reply.json, content["application/json"]["schema"] | {"components": description["components"]}
                )
