import re

import pytest

from tonedown.console.accounts import Accounts
from tonedown.services import services

PASSWORD = "correct horse battery"


class Visitor:
    """A browser's cookies, and forms sent with the token of a page that it has loaded."""

    def __init__(self, app):
        self.client = app.test_client()

    def get(self, path, **options):
        return self.client.get("/console" + path, **options)

    def post(self, path, form_on="/", **fields):
        page = self.get(form_on, follow_redirects=True).text
        token = re.search(r'name="csrf_token" value="([^"]+)"', page)[1]
        data = {"csrf_token": token, **fields}
        return self.client.post("/console" + path, data=data, follow_redirects=True)

    def follow(self, link, name="", password=PASSWORD):
        path = link.partition("/console")[2]
        return self.post(path, form_on=path, name=name, password=password)

    def log_in(self, name, password=PASSWORD):
        return self.post("/login", name=name, password=password)

    @property
    def logged_in(self):
        return self.get("/").status_code == 200


@pytest.fixture
def accounts(app):
    return Accounts(services(app).store)


@pytest.fixture
def visit(app, accounts):
    """Makes a visitor, who is logged in if given a name."""

    def visit(name=None, role="operator"):
        visitor = Visitor(app)
        if name:
            visitor.follow(accounts.invite("tester", name, role))
        return visitor

    return visit


@pytest.fixture
def operator(visit):
    return visit("ops")
