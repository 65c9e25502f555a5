"""Plugs experiments into a server, with the route on which a site reports published posts."""

from secrets import compare_digest

from flask import Flask

from tonedown.access.routes import bearer_token
from tonedown.access.secrets import digest
from tonedown.api.admission import charge, json_body
from tonedown.errors import Refusal, parse
from tonedown.experiments.events import SitePost
from tonedown.experiments.service import Experiments
from tonedown.services import services


def register(app: Flask) -> None:
    parts = services(app)
    experiments = parts.nudges = Experiments(parts.store, parts.changes, parts.scheduler)

    @app.post("/v1/posts")
    def report_post() -> dict[str, bool]:
        site = _site_key_id()
        post = parse(SitePost, json_body())
        charge(site, [post.text + (post.parent or "")])
        experiments.record_site_post(parts.access.site_writer(site, post.user), post)
        return {"ok": True}


def _site_key_id() -> str:
    """Only the holder of a site's signing secret can speak for that site's users."""
    keys, offered = services().access.keys, digest(bearer_token() or "")
    for key in keys.list():
        is_live_site = key.origin and not key.revoked_at
        if is_live_site and compare_digest(offered, digest(keys.signing_secret(key.id))):
            return key.id
    raise Refusal("unauthorized", "This needs the site's signing secret as the bearer token.")
