"""Downloading by name, from a stand-in for the Hub on this machine."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from conftest import EN_DE, contents, refusal, termwise

NAME = "Helsinki-NLP/opus-mt-en-de"
COMMIT = "c0ffee" + "0" * 34
WEIGHTS = "model.safetensors"
TEXT = "Open the cover.\n"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, status, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": 0} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()

    def do_GET(self):
        hub = self.server.hub
        name = self.path.rsplit("/", 1)[1]
        hub.requests.append((self.server is hub.store, self.command, self.path, self.headers))
        if self.server is not hub.store and not self.path.startswith(f"/{NAME}/resolve/"):
            return self.answer(401)
        if name not in hub.files:
            return self.answer(404, {"X-Repo-Commit": COMMIT})
        data = hub.files[name]
        if self.server is not hub.store and name == WEIGHTS:
            linked = {"X-Linked-Etag": f'"{hub.etag or hashlib.sha256(data).hexdigest()}"', "X-Linked-Size": len(data)}
            return self.answer(302, {"Location": f"{address(hub.store)}/{name}", "X-Repo-Commit": COMMIT} | linked)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.resumes else 0
        headers = {
            "ETag": f'W/"{hashlib.sha1(data).hexdigest()}"',
            "X-Repo-Commit": COMMIT,
            "Content-Length": len(data) - start,
        }
        if start:
            headers["Content-Range"] = f"bytes {start}-{len(data) - 1}/{len(data)}"
        self.answer(206 if start else 200, headers)
        if self.command == "GET":
            self.wfile.write(hub.spoil(data)[start:] if name == WEIGHTS else data)
        return None

    do_HEAD = do_GET


def address(server):
    return f"http://127.0.0.1:{server.server_port}"


class Hub:
    """Large files come from a second server, as they do from the real one."""

    def __init__(self, files):
        self.files, self.requests, self.resumes, self.etag, self.spoil = files, [], True, None, lambda data: data
        self.front, self.store = (ThreadingHTTPServer(("127.0.0.1", 0), Handler) for _ in range(2))
        for server in (self.front, self.store):
            server.hub = self
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        for server in (self.front, self.store):
            server.shutdown()
            server.server_close()


@pytest.fixture
def hub(untrained, tmp_path, monkeypatch):
    hub = Hub(contents(untrained))
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HF_ENDPOINT", address(hub.front) + "/")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    yield hub
    hub.stop()


@pytest.fixture(scope="module")
def expected(untrained):
    return termwise("translate", "--model", untrained, stdin=TEXT)


def test_a_pair_of_languages_is_downloaded_once_into_the_shared_cache(hub, expected, tmp_path):
    del hub.files["tokenizer_config.json"]
    assert termwise("translate", *EN_DE, stdin=TEXT) == expected
    hub.requests.clear()
    assert termwise("translate", "--model", NAME, *EN_DE, stdin=TEXT) == expected
    assert hub.requests == []
    path = huggingface_hub.try_to_load_from_cache(NAME, WEIGHTS, cache_dir=tmp_path / "home" / "hub")
    with open(path, "rb") as file:
        assert file.read() == hub.files[WEIGHTS]


def test_what_hugging_faces_client_downloaded_is_used_offline(hub, expected, tmp_path, monkeypatch):
    for name, data in hub.files.items():
        path = tmp_path / "hub" / f"models--{NAME.replace('/', '--')}" / "snapshots" / COMMIT / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "true")
    assert "HF_HUB_OFFLINE is set" in refusal("translate", *EN_DE)
    (path.parents[2] / "refs").mkdir()
    (path.parents[2] / "refs" / "main").write_text(COMMIT)
    assert termwise("translate", *EN_DE, stdin=TEXT) == expected
    assert hub.requests == []


@pytest.mark.parametrize("resumes", [True, False])
def test_a_broken_download_leaves_no_model_and_goes_on_later(hub, expected, tmp_path, resumes):
    hub.spoil = lambda data: data[:100_000]
    assert "run the command again to resume" in refusal("translate", *EN_DE)
    assert not list((tmp_path / "home").rglob(WEIGHTS))
    hub.spoil, hub.resumes = lambda data: data, resumes
    hub.requests.clear()
    assert termwise("translate", *EN_DE, stdin=TEXT) == expected
    ranges = [headers["Range"] for from_store, method, _, headers in hub.requests if from_store and method == "GET"]
    assert ranges == (["bytes=100000-"] if resumes else ["bytes=100000-", None])


def test_a_download_with_wrong_bytes_is_thrown_away(hub, expected):
    hub.spoil = lambda data: data[:-4] + b"\0\0\0\1"
    assert "arrived damaged" in refusal("translate", *EN_DE)
    hub.spoil = lambda data: data
    assert termwise("translate", *EN_DE, stdin=TEXT) == expected


def test_the_token_goes_only_to_the_hub(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    termwise("translate", *EN_DE)
    sent = {(from_store, headers["Authorization"]) for from_store, _, _, headers in hub.requests}
    assert sent == {(False, "Bearer secret"), (True, None)}


def test_a_server_cannot_choose_where_a_file_is_written(hub):
    hub.etag = "../../../outside"
    assert "does not answer as Hugging Face does" in refusal("translate", *EN_DE)


def test_another_architecture_is_refused_before_its_weights_are_fetched(hub):
    hub.files["config.json"] = b'{"model_type": "bert"}'
    assert 'type "bert"' in refusal("translate", *EN_DE)
    assert {path.rsplit("/", 1)[1] for _, _, path, _ in hub.requests} == {"config.json"}


def test_an_unknown_pair_names_the_model_that_was_looked_for(hub):
    assert "opus-mt-de-tlh: there is no such model" in refusal("translate", "--from", "de-CH", "--to", "tlh")
    assert "opus-mt-tc-big-en-pt:" in refusal("translate", "--from", "en", "--to", "pt-BR")
    assert "--from and --to" in refusal("translate", "--to", "de", status=2)


def test_a_mistyped_folder_is_not_sent_to_the_hub(hub, tmp_path):
    (tmp_path / "models").mkdir()
    assert "no such model" in refusal("translate", "--model", "models/secret-project", cwd=tmp_path)
    assert hub.requests == []


def test_no_network_gets_one_line(hub):
    hub.front.shutdown()
    hub.front.server_close()
    assert "cannot download the model" in refusal("translate", *EN_DE)
