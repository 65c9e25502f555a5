"""Running the application: gunicorn or gevent's own server, probes, and shutdown."""
