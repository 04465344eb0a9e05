"""A local server with OpenAI's embeddings API, and an embedder object that gives the same vectors."""

import json
import re
import threading
import zlib
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from stores import MODEL


def word_counts(text, size=64):
    vector = [0.0] * size
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % size] += 3
    return vector


@dataclass
class WordCounter:
    name: str = "word-counts"
    tokenizer: str = MODEL
    max_tokens: int = 200
    size: int = 64
    seen: list = field(default_factory=list)

    def embed(self, texts):
        self.seen += texts
        return [word_counts(text, self.size) for text in texts]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body | {"path": self.path, "authorization": self.headers["Authorization"]})
        size = body.get("dimensions", server.size)
        data = [{"index": at, "embedding": word_counts(text, size)} for at, text in enumerate(body["input"])]
        status, headers, answer = 200, {}, {"data": server.change(data)[::-1]}
        if server.script:
            if (step := server.script.pop(0)) == "hang up":
                return
            status, headers, answer = step or (status, headers, answer)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@contextmanager
def embedding_server():
    """Answers come in reverse. `change` alters their data, and `script` replaces the next ones, but for a None."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.requests, server.script, server.size, server.change = [], [], 64, lambda data: data
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
