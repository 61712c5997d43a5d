"""What the workflow needs around the science: settings, jobs and stored results."""
