"""How the files of a study are read."""
