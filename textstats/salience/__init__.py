"""What stands out in a text: its phrases, and the words that set it apart."""
