"""A threaded Python server over CTranslate2. With a batch above 1, it also gathers the requests that are waiting."""

import json
import os
import queue
import sys
import threading
from concurrent.futures import Future
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import ctranslate2

from neural_peers import load

name, folder, largest_batch = sys.argv[1], sys.argv[2], int(sys.argv[3])
_, tokenizer, prompt = load(name)
cores = len(os.sched_getaffinity(0))
translator = ctranslate2.Translator(folder, compute_type="int8", inter_threads=cores, intra_threads=1)
waiting: "queue.SimpleQueue[tuple[list[str], Future[list[str]]]]" = queue.SimpleQueue()
gathering = threading.Lock()


def work() -> None:
    while True:
        with gathering:
            batch = [waiting.get()]
            while len(batch) < largest_batch and not waiting.empty():
                batch.append(waiting.get())
        results = translator.translate_batch([source for source, _ in batch], beam_size=4)
        for (_, future), result in zip(batch, results, strict=True):
            future.set_result(result.hypotheses[0])


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_POST(self) -> None:
        (text,) = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"]
        pieces: Future[list[str]] = Future()
        waiting.put((tokenizer.convert_ids_to_tokens(tokenizer.encode(prompt + text)), pieces))
        body = json.dumps(
            {"translations": [{"text": "".join(pieces.result()).replace("\u2581", " ").strip()}]}
        ).encode()
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


for _ in range(cores):
    threading.Thread(target=work, daemon=True).start()
ThreadingHTTPServer.request_queue_size = 128
server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(f"listening on 127.0.0.1:{server.server_port}", file=sys.stderr, flush=True)
server.serve_forever()
