#!/usr/bin/env bash
# Runs the quick configuration locally and through a real one-node Slurm on loopback, and compares
# the numbers. It needs root, and Debian's slurmctld, slurmd, slurm-client and munge. It writes
# /etc/slurm/slurm.conf for the while, since srun inside a job looks nowhere else.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
conf=/etc/slurm/slurm.conf
if [ "$(id -u)" != 0 ] || ! command -v slurmctld slurmd munged >/dev/null; then
    echo "Run this as root, after: apt-get install slurmctld slurmd slurm-client munge" >&2
    exit 1
fi
if [ -e "$conf" ]; then
    echo "$conf exists. Run this on a machine that has no Slurm of its own." >&2
    exit 1
fi

work=$(mktemp -d)
chmod 755 "$work" # munge wants its socket's folder open
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$conf" "$work"' EXIT
mkdir -p "$work"/{state,spool,local,cluster} /etc/slurm
node=$(hostname -s)
cat >"$conf" <<CONF
ClusterName=loopback
SlurmUser=root
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
# No cgroups, so that it works in a container.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=$node NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF

mungekey --create --keyfile "$work/munge.key"
munged --foreground --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" >"$work/munged.log" 2>&1 &
sleep 1
slurmctld -D >"$work/slurmctld.log" 2>&1 &
slurmd -D >"$work/slurmd.log" 2>&1 &
timeout 60 bash -c 'until sinfo --noheader --format %t | grep -qx idle; do sleep 1; done' ||
    { tail "$work"/*.log; exit 1; }

quick() {
    uv run --project "$checkout" --extra slurm snakemake --snakefile "$checkout/Snakefile" \
        --configfile "$checkout/workflow/quick.yaml" "$@"
}
(cd "$work/local" && quick --cores 2)
# Other batches than the local run's, so that the comparison covers the cutting into jobs too.
(cd "$work/cluster" && quick --profile "$checkout/workflow/profiles/slurm" --config splits_per_job=2 \
    --slurm-no-account --slurm-status-command squeue --slurm-init-seconds-before-status-checks 5 \
    --default-resources slurm_partition=main)

completed=$(squeue --noheader --states COMPLETED | wc -l)
[ "$completed" -gt 0 ]
cmp "$work"/{local,cluster}/results/quick/numbers.csv
echo "Slurm gave the same numbers as the local run; it still lists $completed completed jobs."
