"""Nudge settings, experiments and the audit log."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

COUNTS = (
    *("history_posts", "history_flagged", "posts", "unscored_posts", "flagged_posts"),
    *("later_flagged", "band_1", "band_3", "band_5", "band_7", "band_9", "flagged_drafts"),
    *("shown", "accepted", "dismissed", "edited", "sent", "revised", "cancelled", "disguised"),
    *("late_drafts", "switched_off"),
)
FLAGS = ("flagged", "shown", "accepted", "dismissed", "edited", "disguised")


def _experiment(name: str = "experiment_id", **options: Any) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey("experiments.id"), **options)


def upgrade() -> None:
    op.create_table(
        "experiments",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("terms", sa.JSON, nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("coverage", sa.Double, nullable=False),
        sa.Column("salt", sa.String(32), nullable=False),
        sa.Column("model_version", sa.String(128)),
        sa.Column("adopted_arm", sa.Integer),
        sa.Column("simulated", sa.Boolean, nullable=False),
        sa.Column("started_at", sa.DateTime),
        sa.Column("stopped_at", sa.DateTime),
        sqlite_autoincrement=True,  # the audit log cites numbers, so none is used twice
    )
    switchboard = op.create_table(
        "switchboard",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("enabled", sa.Boolean, nullable=False),
        sa.Column("nudge", sa.JSON, nullable=False),
        _experiment(),
    )
    op.bulk_insert(switchboard, [{"id": 1, "enabled": True, "nudge": {}}])
    op.create_table(
        "draft_records",
        sa.Column("writer_id", sa.String(64), primary_key=True),
        sa.Column("id", sa.String(32), primary_key=True),
        _experiment("counted_in"),
        sa.Column("source", sa.String(8), nullable=False),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in FLAGS),
        sa.Column("ending", sa.String(16)),
        sa.Column("ended_at", sa.Double),
        sa.Column("intensity", sa.Double),
    )
    op.create_table(
        "participants",
        _experiment(primary_key=True),
        sa.Column("writer_id", sa.String(64), primary_key=True, index=True),
        sa.Column("arm", sa.Integer, nullable=False),
        sa.Column("entered_at", sa.Double, nullable=False),
        sa.Column("intensity_sum", sa.Double, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in COUNTS),
    )
    op.create_table(
        "erasures",
        sa.Column("id", sa.Integer, primary_key=True),
        _experiment(nullable=False),
        sa.Column("arm", sa.Integer, nullable=False),
    )
    op.create_table("opt_outs", sa.Column("writer_id", sa.String(64), primary_key=True))
    op.create_table(
        "audit_log",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False),
        sa.Column("actor", sa.Text, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
    )
