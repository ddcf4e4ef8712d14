"""The book's analysis of any text, as one web page."""
