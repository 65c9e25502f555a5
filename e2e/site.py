"""A small web site with a comment form, on this computer."""

import html
import queue
import threading
from contextlib import contextmanager

from werkzeug import Request, Response
from werkzeug.serving import make_server

from tonedown.testing import settled

INSULT = "Listen you idiot, the train leaves at 14:05."
ORDINARY = "The train leaves at 14:05, so please be early."

FORM = """<form method="post" action="/comments">
    <textarea name="comment" aria-label="Comment" rows="5" cols="60"></textarea>
    <button>Post</button>
</form>"""


def document(body):
    return f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Forum</title>{body}'


def write(page, text, label="Comment"):
    """Put the text in the field as a paste would, in place of what is there."""
    field = page.get_by_label(label, exact=True)
    field.click()
    field.fill(text)
    return field


def underlined(page):
    """The words with a line under them, once the verdict is drawn."""
    settled(page)
    lines = page.locator("[data-tonedown] .underline").all()
    return " ".join(dict.fromkeys(line.get_attribute("data-text") for line in lines))


def meter(page):
    return page.locator("[data-tonedown]").get_by_role("button", name="Tonedown:")


def accept_rewrite(page):
    settled(page)
    meter(page).click()
    page.get_by_role("button", name="Use rewrite").first.click()


class Site:
    def __init__(self):
        self.comments = queue.Queue()
        self._pages = {"/": (document(FORM), {})}
        self._server = make_server("127.0.0.1", 0, Request.application(self._answer), threaded=True)
        self.port = self._server.port
        self.url = f"http://127.0.0.1:{self.port}"

    def add(self, body, headers=None):
        """Serve a page, and return its address."""
        return self.add_text(document(body), headers)

    def add_text(self, text, headers=None):
        path = f"/{len(self._pages)}"
        self._pages[path] = (text, headers or {})
        return self.url + path

    def _answer(self, request):
        if request.method == "POST":
            self.comments.put(request.form["comment"])
            echo = html.escape(request.form["comment"])
            return Response(document(f"<blockquote>{echo}</blockquote>"), mimetype="text/html")
        if request.path not in self._pages:
            return Response(status=404)
        text, headers = self._pages[request.path]
        return Response(text, headers=headers, mimetype="text/html")


@contextmanager
def serve_site():
    site = Site()
    threading.Thread(target=site._server.serve_forever, args=[0.02], daemon=True).start()
    yield site
    site._server.shutdown()
