# Each rule declares its own threads, memory and run time. See docs/cluster.md.
executor: slurm
jobs: 50
local-cores: 2
latency-wait: 60
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
group-components:
  exhibits: 4
