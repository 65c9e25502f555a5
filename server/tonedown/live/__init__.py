"""The socket: drafts in, verdicts and rewrites out."""
