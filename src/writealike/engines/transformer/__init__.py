"""The transformer engine: a LoRA adapter on a pretrained base."""
