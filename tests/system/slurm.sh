#!/usr/bin/env bash
# Runs studies locally and through a real one-node Slurm on loopback, and compares the numbers.
#     slurm.sh [quick] [cec]
# `quick` is the quick configuration. `cec` is a small CEC 2022 study through `luciola reproduce`,
# which is interrupted and resumed. By default it does both.
# It needs root, and Debian's slurmctld, slurmd, slurm-client and munge. It writes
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
mkdir -p "$work"/{state,spool} /etc/slurm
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

# The Python on the PATH if it has Luciola and the plugin, and else the checkout's.
python=$(python -c 'import luciola, snakemake_executor_plugin_slurm, sys; print(sys.executable)' \
    2>/dev/null) ||
    python=$(uv run --project "$checkout" --extra slurm python -c 'import sys; print(sys.executable)')

# The shipped profile, with what this Slurm needs since it keeps no accounts.
mkdir "$work/profile"
cat "$checkout/workflow/profiles/slurm/config.yaml" - >"$work/profile/config.yaml" <<PROFILE
default-resources: {slurm_partition: main}
slurm-no-account: true
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
PROFILE

fail() {
    echo "$1" >&2
    exit 1
}

completed_jobs() {
    squeue --noheader --states COMPLETED | wc -l
}

quick() {
    mkdir "$work"/{local,cluster}
    local run=("$python" -m snakemake --snakefile "$checkout/Snakefile")
    run+=(--configfile "$checkout/workflow/quick.yaml")
    (cd "$work/local" && "${run[@]}" --cores 2)
    # Other batches than the local run's, so that the comparison covers the cutting into jobs too.
    (cd "$work/cluster" && "${run[@]}" --profile "$work/profile" --config splits_per_job=2)
    [ "$(completed_jobs)" -gt 0 ] || fail "Slurm ran no job."
    cmp "$work"/{local,cluster}/results/quick/numbers.csv
    echo "quick: Slurm gave the same numbers as the local run."
}

# The receipts' checksums. They cover each run's time, so that of a job that is done again changes.
finished_runs() {
    find on-slurm/results/runs -name '*.json' -exec sha256sum {} + 2>/dev/null | sort || true
}

cec() {
    cd "$work"
    cp "$checkout/examples/kestrel.py" .
    grep -v '^competition:' "$checkout/examples/cec2022.yaml" >small.yaml
    echo 'function_runs: 4' >>small.yaml
    local flags=(--config small.yaml --methods de --budget 2000 --cores 2)
    "$python" -m luciola compare "${flags[@]}" --out here
    # A script that runs in the background would else hand down its deafness to Ctrl-C.
    local run=(env --default-signal=INT SNAKEMAKE_PROFILE=profile "$python" -m luciola reproduce)
    run+=("${flags[@]}")

    set -m # so that it has a process group, to be sent Ctrl-C as a terminal would
    "${run[@]}" --out on-slurm &
    local study=$!
    set +m
    until [ "$(finished_runs | wc -l)" -ge 3 ]; do
        kill -0 "$study" || fail "The study ended before it could be interrupted."
        sleep 1
    done
    finished_runs >before
    kill -INT -- "-$study"
    if wait "$study"; then fail "The study was not interrupted."; fi
    [ -z "$(finished_runs | comm -23 before -)" ] || fail "Ctrl-C lost finished jobs."
    [ -z "$(squeue --noheader --states PENDING,RUNNING)" ] || fail "Ctrl-C left jobs in the queue."

    "${run[@]}" --out on-slurm
    finished_runs >after
    [ "$(wc -l <after)" -gt "$(wc -l <before)" ] || fail "There was nothing left to resume."
    [ -z "$(comm -23 before after)" ] || fail "Finished jobs were done again."
    cmp <(grep -v ^proposed_time here/numbers.csv) \
        <(grep -v ^proposed_time on-slurm/results/cec2022/numbers.csv)
    echo "cec: $(wc -l <before) of $(wc -l <after) jobs were kept through an interruption," \
        "and Slurm gave the same numbers as the local run."
}

[ $# -gt 0 ] || set -- quick cec
for part in "$@"; do
    case $part in
    quick | cec) "$part" ;;
    *) fail "Unknown part '$part'; choose quick or cec." ;;
    esac
done
