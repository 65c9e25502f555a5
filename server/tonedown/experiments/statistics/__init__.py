"""Arrays in, estimates out. Nothing here knows of the database or the web."""
