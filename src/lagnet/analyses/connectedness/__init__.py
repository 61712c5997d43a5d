"""Diebold and Yilmaz's connectedness of the leading coins."""
