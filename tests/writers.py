"""Writers and experiments for the tests that use a real server."""

import time
import uuid

import jwt
import requests
from sqlalchemy import func, select

from tonedown.experiments.control import Control
from tonedown.experiments.design import Arm, Design
from tonedown.experiments.tables import DraftRecord

INSULT = "You are a pathetic idiot"
REWRITABLE = "Listen you idiot, the train leaves at 14:05."
HARMLESS = "The train leaves at noon, see you there."
SITE = "https://forum.example"


def paired(server):
    """A new extension's `auth`, and its writer."""
    access = server.access
    code = access.pairing.offer(access.invites.valid(access.invites.create("tests")))
    writer = access.pairing.redeem(code)
    return {"token": access.tokens.sign(writer)}, writer


def sign_user(secret, sub="user-42", lifetime=600):
    return jwt.encode({"sub": sub, "exp": int(time.time()) + lifetime}, secret, "HS256")


def start_experiment(server, mode="underline"):
    """Both arms have `mode`, so a test need not care which one its writer is in."""
    control = Control(server.store, "tests")
    arms = (Arm(name="A", mode=mode), Arm(name="B", mode=mode))
    number = control.create(Design(name="Test", arms=arms))
    control.start(number, requests.get(f"{server.url}/healthz", timeout=60).json()["model"])
    return number


def event(type="shown", **more):
    return {"id": str(uuid.uuid4()), "type": type, "draft": str(uuid.uuid4()), **more}


def recorded(server, writer):
    with server.store.read() as session:
        own = DraftRecord.writer_id == writer.id
        return session.scalar(select(func.count()).select_from(DraftRecord).where(own))


def config_until(client, **wanted):
    """Waits until the client has been told this config."""
    while not wanted.items() <= client.config.items():
        client.config = client.next("config")
    return client.config


def essay(characters, seed=0):
    """Harmless sentences that no cache has seen."""
    lines = (
        f"Bus {seed} leaves stop {n} at about half past nine. " for n in range(characters // 40)
    )
    return "".join(lines)[:characters]
