"""Milder rewrites: propose, score, guard."""
