"""Who may connect: keys, invites, paired extensions and the users of embedding sites."""

from tonedown.access.gate import Access
from tonedown.access.writers import Writer

__all__ = ["Access", "Writer"]
