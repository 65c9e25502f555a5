"""Local pages with one comment form each, around the real editors."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flask import Flask, Response, make_response, request
from werkzeug.serving import WSGIRequestHandler, make_server

BUNDLES = Path(__file__).parent / "dist"

EDITORS = [
    "textarea",
    "react-textarea",
    "contenteditable",
    "draftjs",
    "lexical",
    "prosemirror",
    "quill",
    "slate",
    "ckeditor",
]
# Each hard place for a field, with the editor that it holds.
PLACES = {"shadow": "prosemirror", "iframe": "lexical", "dialog": "draftjs", "csp": "textarea"}
STRICT_POLICY = "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'"

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Comments</title>
<body data-editor="{editor}" data-within="{within}"><main><h1>Comments</h1>{body}</main></body>
</html>"""
FORM = """<div id="holder"></div><dialog aria-label="Reply"></dialog>
<form><div class="box"></div><p><button type="submit">Post</button></p></form>
<script type="module" src="/dist/page.js"></script>"""


class QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        pass


def page(name: str, folder: str = "") -> Response:
    """Any folder will do, to vary the address."""
    editor = PLACES.get(name, name)
    body = FORM
    if name == "iframe":
        source = f"/{editor}.html?{request.query_string.decode()}"
        body = f'<iframe title="Reply" src="{source}" style="width:90%;height:520px"></iframe>'
    response = make_response(PAGE.format(editor=editor, within=name, body=body))
    if name == "csp":
        response.headers["Content-Security-Policy"] = STRICT_POLICY
    return response


@contextmanager
def serve_pages() -> Iterator[str]:
    """Serves `/NAME.html` for each editor and place, and yields the origin."""
    if not BUNDLES.is_dir():
        raise FileNotFoundError("Run `npm ci && npm run build` in e2e/editors first.")
    app = Flask(__name__, static_folder=BUNDLES)
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 3600
    app.add_url_rule("/<name>.html", view_func=page)
    app.add_url_rule("/<folder>/<name>.html", view_func=page)
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=QuietHandler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        server.server_close()
