"""Files to tables and back: reading, vendors' layouts, downloads, CSV and GraphML."""
