"""The plan and everything that can be computed from it. Pure Python: no Django, no database."""
