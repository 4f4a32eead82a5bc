"""Asking a chat model for a typed reply. Nothing here touches a table."""
