"""Installs, starts and supervises the services that Labmap runs on.

`session` is the way in. Nothing here needs Django's settings, because the settings are read
from the environment that this package builds.
"""
