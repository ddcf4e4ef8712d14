"""Neural networks: a small one in NumPy, and language models and a classifier in TensorFlow."""
