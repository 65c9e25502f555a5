"""The operator's web console: logins, roles and pages."""
