from wordsense.cli.main import run

run()
