"""One module of figures a stage. Each public function draws the figure of its name."""
