"""A small context MLP, distilled from the encoder, that runs in numpy."""
