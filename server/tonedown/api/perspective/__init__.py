"""The Perspective API's wire format, so that its clients only change address and key."""
