extends: crypto5m
