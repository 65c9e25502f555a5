"""The peer: a plain Flask-SocketIO server that calls Detoxify's model on each newest draft.

Usage: python -m benchmarks._plain_server THREADS. It prints its address when it is ready.
"""

from gevent import monkey

monkey.patch_all()

# ruff: noqa: E402
import socket
import sys
from typing import Any

import torch
from flask import Flask, request
from flask_socketio import SocketIO
from gevent.pywsgi import WSGIServer
from gevent.threadpool import ThreadPool
from transformers import AutoModelForSequenceClassification, AutoTokenizer

MODEL = "unitary/toxic-bert"

torch.set_num_threads(1)
tokenizer = AutoTokenizer.from_pretrained(MODEL)
model = AutoModelForSequenceClassification.from_pretrained(MODEL).eval()
threads = ThreadPool(int(sys.argv[1]))
newest: dict[str, int] = {}

app = Flask(__name__)
sockets = SocketIO(app, async_mode="gevent")


def toxicity(text: str) -> float:
    with torch.inference_mode():
        logits = model(**tokenizer(text, return_tensors="pt", truncation=True)).logits
    return float(logits.sigmoid()[0, 0])


def check_if_newest(client: str, draft: dict[str, Any]) -> dict[str, Any]:
    if newest[client] > draft["revision"]:
        return {"superseded": True}
    return {"status": "checked", "toxicity": toxicity(draft["text"])}


@sockets.on("draft")
def on_draft(draft: dict[str, Any]) -> dict[str, Any] | None:
    client = request.sid  # type: ignore[attr-defined]
    newest[client] = draft["revision"]
    return threads.spawn(check_if_newest, client, draft).get()


toxicity("Ready.")
listener = socket.create_server(("127.0.0.1", 0))
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
WSGIServer(listener, app, log=None).serve_forever()
