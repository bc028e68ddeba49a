"""Train the encoders of the neural methods: run `train`, and then `export`."""
