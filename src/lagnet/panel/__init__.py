"""What every table of series is checked and indexed by: validation, time grids and windows."""
