"""Train the default method's MLP, by distillation from the `neural` encoder."""
