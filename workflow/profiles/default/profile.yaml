rerun-incomplete: true
scheduler: greedy
