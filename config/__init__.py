"""Settings, entry points and the embedded stack."""
