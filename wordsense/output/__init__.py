"""Formatting of reports and predictions for terminals, files and HTML pages."""
