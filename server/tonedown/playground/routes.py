"""The playground, the privacy notice, the embed script and the extension's download."""

import mimetypes
from pathlib import Path

from flask import Blueprint, Flask, Response, render_template, send_from_directory

BUNDLES = Path(__file__).parent / "bundles"
EMBED_CACHE_SECONDS = 300
NOT_BUILT = "The browser code is not built. Run `make extension` in the checkout.\n"

blueprint = Blueprint("playground", __name__, template_folder="templates")


def register(app: Flask) -> None:
    # Windows' registry often calls scripts plain text, which browsers then refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.register_blueprint(blueprint)


@blueprint.get("/")
def index() -> str | Response:
    if not BUNDLES.is_dir():
        return Response(NOT_BUILT, status=503, mimetype="text/plain")
    return render_template("playground/index.html")


@blueprint.get("/privacy")
def privacy() -> str:
    return render_template("playground/privacy.html")


@blueprint.get("/bundles/<name>")
def bundle(name: str) -> Response:
    return send_from_directory(BUNDLES, name, as_attachment=name.endswith(".zip"))


@blueprint.get("/embed.js")
def embed() -> Response:
    response = send_from_directory(BUNDLES, "embed.js", max_age=EMBED_CACHE_SECONDS)
    # Sites may load it with an integrity hash, or from a cross-origin isolated page.
    response.headers["Access-Control-Allow-Origin"] = "*"
    response.headers["Cross-Origin-Resource-Policy"] = "cross-origin"
    return response


@blueprint.after_request
def confine(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = (
        "default-src 'self'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
