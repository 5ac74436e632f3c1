# shellcheck shell=bash
# How .ci/run names its steps, and runs one beside the others. It also makes the folder $scratch.
scratch=$(mktemp -d)
started=
trap '[ -z "$started" ] || kill -- "-$started" 2>/dev/null || true; rm -rf "$scratch"' EXIT

step() { printf '\n== %s (%d s in)\n' "$1" "$SECONDS"; }

# Starts a command that gets only the processor time that the next steps leave idle. It can be held
# up for minutes, so it must hold no test that has a time limit.
start() {
    set -m # a process group of its own, so that all of it can be ended
    (
        set +m
        renice -n 19 -p "$BASHPID" >/dev/null
        "$@"
    ) </dev/null >"$scratch/started.log" 2>&1 &
    started=$!
    set +m
}

# Waits for that command, prints its output, and fails if it did.
finish() {
    local status=0
    wait "$started" || status=$?
    started=
    cat "$scratch/started.log"
    return "$status"
}
