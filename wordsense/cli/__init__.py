"""The command line: the only code that prints or exits. Each command imports what it needs when it runs."""
