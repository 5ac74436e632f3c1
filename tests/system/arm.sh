#!/usr/bin/env bash
# Runs a sample of every method here and on an emulated ARM processor, and compares the two by the
# rule of `snakemake check`. It needs Debian or Ubuntu on x86-64, micromamba, uv, and Luciola's
# environment activated. Arguments go to arm.py. ARM_FOLDER keeps the emulator and the runs.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=${ARM_FOLDER:-$PWD/results/arm}
mkdir -p "$folder"

packages=(qemu-user libc6-arm64-cross libstdc++6-arm64-cross libgomp1-arm64-cross)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
        --no-install-recommends "${packages[@]}" >/dev/null
fi
version=$(python -c 'import sys; print("%d.%d" % sys.version_info[:2])')
if [ ! -e "$folder/python/bin/python$version" ]; then
    micromamba create --quiet --yes --no-pyc --platform linux-aarch64 --prefix "$folder/python" \
        --channel conda-forge "python=$version"
fi
# The pins, but for optional libraries that may have no wheel for ARM Linux.
grep -Ev '^(minionpy|pygmo|ioh)' requirements.txt |
    uv pip install --quiet --no-deps --compile-bytecode --python-platform aarch64-manylinux_2_28 \
        --python "$(command -v python)" --target "$folder/packages" --requirements -

# A Python that runs under the emulator, with compiled kernels of its own.
cat >"$folder/emulated-python" <<END
#!/usr/bin/env bash
unset OPENBLAS_CORETYPE PYTHONDONTWRITEBYTECODE
export PYTHONPATH="$PWD/src:$folder/packages" NUMBA_CACHE_DIR="$folder/kernels"
exec qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu "$folder/python/bin/python$version" "\$@"
END
chmod +x "$folder/emulated-python"

python tests/system/arm.py "$folder" "$@"
