"""Readers that parse a wordnet format into `inventory.records.Records`."""
