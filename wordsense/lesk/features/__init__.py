"""The named features of the log-linear scorer."""
