"""The settings of the outside services that a survey may search."""

import os

LABMAP_SOURCES = None if "LABMAP_SOURCES" not in os.environ else os.environ["LABMAP_SOURCES"].replace(",", " ").split()
