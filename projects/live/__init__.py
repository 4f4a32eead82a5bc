"""Tells open pages what to fetch again. A message holds ids and numbers, never content, and may be lost."""
