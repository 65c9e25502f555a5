"""What the console's forms share."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import ParamSpec

from flask import flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from tonedown.errors import Refusal
from tonedown.experiments.control import Control
from tonedown.services import services

P = ParamSpec("P")
View = Callable[P, ResponseReturnValue]

MODES = {
    "off": "Nothing is shown.",
    "underline": "Marks the words that attack.",
    "rewrite": "Also offers milder wording.",
    "prompt": "Also asks before posting.",
}


def control() -> Control:
    return Control(services().store, g.account.name)


def submitted(*names: str, prefix: str = "") -> dict[str, str]:
    return {name: request.form.get(prefix + name, "") for name in names}


def done(message: str, endpoint: str, **values: int) -> ResponseReturnValue:
    flash(message)
    return redirect(url_for(endpoint, **values), HTTPStatus.SEE_OTHER)  # type: ignore[arg-type]


def on_refusal(page: Callable[[], str]) -> Callable[[View[P]], View[P]]:
    """Shows the form's page again, with the reason and with what was typed."""

    def decorate(view: View[P]) -> View[P]:
        @wraps(view)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> ResponseReturnValue:
            try:
                return view(*args, **kwargs)
            except Refusal as refusal:
                if refusal.retry_after is not None:
                    raise
                g.error = refusal.message
                return page(), refusal.status

        return guarded

    return decorate
