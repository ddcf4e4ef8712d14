"""Models pretrained by others, DistilBERT and GPT-2. They need the `pretrained` extra."""
