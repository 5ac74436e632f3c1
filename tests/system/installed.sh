#!/usr/bin/env bash
# Installs Luciola from a wheel and from a git URL, each into a new environment outside the
# checkout, and uses it there. The git URL gives the last commit.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset LUCIOLA_DATA VIRTUAL_ENV
export LUCIOLA_OFFLINE=1

cd "$checkout"
uv build --quiet --out-dir "$work/dist"
uv export --quiet --frozen --no-hashes --no-emit-project --output-file "$work/pins.txt"

try() {
    mkdir "$work/$1"
    cd "$work/$1"
    uv venv --quiet --python "$(cat "$checkout/.python-version")" env
    uv pip install --quiet --python env --constraint ../pins.txt "$2"
    test -f env/lib/python*/site-packages/luciola/py.typed
    cp "$checkout/examples/hill_climber.py" .

    env/bin/luciola reproduce --quick --out quick --add hill_climber:HillClimber >log 2>&1 ||
        { cat log; exit 1; }
    grep -q HillClimber quick/results/quick/tables/cep.tex

    env/bin/python -c "import luciola
wine = luciola.load_dataset('wine')
wine.data.assign(grape=wine.target).to_csv('wines.csv', sep=';', decimal=',')"
    env/bin/luciola compare wines.csv --target grape --out wines --methods fa,exact,svc --splits 3
    test -s wines/report.html

    cp "$checkout/examples/kestrel.py" .
    env/bin/luciola compare iris --proposed kestrel:Kestrel --out author --methods fa,cma-es \
        --splits 2 --budget 200
    test -s author/proposed.tex
}

try wheel "$(ls "$work"/dist/*.whl)"
# A repository of its own, since nothing can be installed from a shallow checkout's URL.
git init --quiet "$work/repository"
git -C "$checkout" archive HEAD | tar -x -C "$work/repository"
git -C "$work/repository" add --all
git -C "$work/repository" -c user.name=test -c user.email=test@example.invalid commit --quiet -m Test
try git "git+file://$work/repository"
cmp "$work"/{wheel,git}/quick/results/quick/numbers.csv
cmp "$work"/{wheel,git}/wines/numbers.csv
echo "Both installations work, and give the same numbers."
