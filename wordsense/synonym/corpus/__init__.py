"""Read texts into sentences of word ids."""
