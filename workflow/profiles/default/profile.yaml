rerun-incomplete: true
scheduler: greedy
latency-wait: 1
