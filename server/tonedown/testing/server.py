"""A scratch server, with the controls that a browser test wants."""

import subprocess
import sys

from tonedown.experiments.control import Control
from tonedown.experiments.design import Nudge
from tonedown.serving import scratch


class ScratchServer(scratch.ScratchServer):
    """`tonedown serve` in a subprocess, with its state in `home`."""

    def command(self, *arguments: str) -> str:
        """Run a `tonedown` command on this server's state, and return what it printed."""
        return subprocess.run(
            [sys.executable, "-m", "tonedown", *arguments],
            env=self.env,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout

    def set_mode(self, mode: str) -> None:
        Control(self.store, "test").set_default(Nudge.model_validate({"mode": mode}))

    def pairing_code(self) -> str:
        """A fresh single-use code, from an invite of its own."""
        invites = self.access.invites
        return self.access.pairing.offer(invites.valid(invites.create("Test")))
