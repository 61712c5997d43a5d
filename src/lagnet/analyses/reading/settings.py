"""The sections that say outright how the user's files are read."""

from lagnet.analyses.settings import Section
from lagnet.io.options import ReadOptions


class ReadSettings(ReadOptions, Section):
    """How your `prices` or `returns` are read, where the files alone do not say."""

    key = "read"


class CapitalisationReadSettings(ReadOptions, Section):
    """How your `capitalisation` is read."""

    key = "read_capitalisation"
