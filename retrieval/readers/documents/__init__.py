"""Reads a file that is itself one paper and has no pages. Each format gives its paragraphs to `outline`."""
