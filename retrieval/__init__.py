"""Libraries, papers and passages. Knows nothing of labs, users or chat models."""
