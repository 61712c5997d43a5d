"""The drawings that the results' `plot` methods and the workflow's figures share."""
