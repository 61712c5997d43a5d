"""One folder a stage of the workflow. Each can also be called from a notebook.

A folder holds `settings.py`, `analysis.py` with a `run` that returns a typed result, `findings.py`
with the numbers and tables of that result, and `figures.py`. Captions stand beside what they
describe. The settings are read before any job starts, so they import nothing slow.
"""
