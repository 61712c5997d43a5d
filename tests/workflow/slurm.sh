#!/usr/bin/env bash
# Runs a command beside a one-node Slurm of its own: slurm.sh SCRATCH COMMAND...
# Start it as root under `unshare --net --uts --mount --pid --fork --mount-proc`. It then has only a
# loopback network, changes nothing outside SCRATCH, and its daemons end with it.
set -euo pipefail
scratch=$1
shift
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # getaddrinfo ignores IPv4 while 127.0.0.1 is the only address
mkdir -p "$scratch"/{etc,state,spool}
mount -t tmpfs tmpfs /run
mkdir -m 755 /run/munge
mungekey --create --keyfile "$scratch/munge.key"
munged --force --key-file "$scratch/munge.key" --log-file "$scratch/munge.log" --seed-file "$scratch/seed"
cat >"$scratch/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldLogFile=$scratch/slurmctld.log
SlurmdLogFile=$scratch/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MinJobAge=600
NodeName=localhost CPUs=4 RealMemory=16000
PartitionName=main Nodes=localhost Default=YES State=UP
CONF
mount --bind "$scratch/etc" /etc/slurm
slurmctld
slurmd
for _ in $(seq 60); do [ "$(sinfo --noheader --format=%T)" = idle ] && break || sleep 0.5; done
"$@"
scontrol show jobs --oneliner >"$scratch/jobs.txt"
