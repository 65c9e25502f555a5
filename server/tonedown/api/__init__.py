"""Checks over HTTP: `/v1`, and the Perspective API's protocol."""
