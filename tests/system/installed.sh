#!/usr/bin/env bash
# Installs Luciola from a wheel into a new environment outside the checkout, and uses it there.
# Then installs it from a git URL, which must give the same files. Both are of the last commit.
# An argument names the Python to use, such as 3.14. Warnings are errors.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
python=${1:-$(cat "$checkout/.python-version")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset LUCIOLA_DATA VIRTUAL_ENV PYTHONDONTWRITEBYTECODE
export LUCIOLA_OFFLINE=1

# A repository of its own, since nothing can be installed from a shallow checkout's URL.
git init --quiet "$work/repository"
git -C "$checkout" archive HEAD | tar -x -C "$work/repository"
cd "$work/repository"
git add --all
git -c user.name=test -c user.email=test@example.invalid commit --quiet -m Test
uv build --quiet --python "$python" --out-dir "$work/dist"
uv export --quiet --frozen --no-hashes --no-emit-project --output-file "$work/pins.txt"

mkdir "$work/user"
cd "$work/user"
uv venv --quiet --python "$python" env
env/bin/python --version
uv pip install --quiet --python env --constraint ../pins.txt "$work"/dist/*.whl
package=$(echo env/lib/python*/site-packages/luciola)
test -f "$package/py.typed"

uv pip install --quiet --python env --no-deps --target ../from-git "git+file://$work/repository"
diff --recursive --exclude __pycache__ "$package" ../from-git/luciola
for file in METADATA entry_points.txt; do
    cmp "$package"-*.dist-info/"$file" ../from-git/luciola-*.dist-info/"$file"
done

# Each job and worker inherits this. A filter by module would not do, since scikit-learn reports its
# own module as the place of a deprecated call.
export PYTHONWARNINGS=error
cp "$checkout"/examples/{hill_climber,kestrel}.py .
env/bin/luciola reproduce --quick --out quick --add hill_climber:HillClimber >log 2>&1 ||
    { cat log; exit 1; }
grep -q HillClimber quick/results/quick/tables/cep.tex
env/bin/python -c "import luciola
wine = luciola.load_dataset('wine')
# The quick job leaves this one out.
luciola.HybridEnsembleClassifier('strong', 'grid', cv=2).fit(wine.data, wine.target)
wine.data.assign(grape=wine.target).to_csv('wines.csv', sep=';', decimal=',')"
env/bin/luciola compare wines.csv --target grape --out wines --methods fa,exact,svc --splits 3
test -s wines/report.html
env/bin/luciola compare iris --proposed kestrel:Kestrel --out author --methods fa,cma-es \
    --splits 2 --budget 200
test -s author/proposed.tex
echo "The wheel works, and a git URL installs the same files."
