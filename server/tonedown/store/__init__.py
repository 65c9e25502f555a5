"""The database: connections, migrations, and news of changes between processes."""

from tonedown.store.database import Store

__all__ = ["Store"]
