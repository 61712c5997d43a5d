"""Downloads of raw data. A file that is there is never fetched again, changed or deleted."""
