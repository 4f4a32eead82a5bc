"""The REST routes for labs, libraries, plans and their review."""
