"""Each pin of requirements.txt has a wheel for each Python and system that the README names.

uv.lock lists the wheels, so this needs no network.
"""

import tomllib
from functools import cache

import pytest
from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

from luciola._util.paths import ROOT

PURE_PYTHON_SOURCES = {"connection-pool", "liac-arff"}


def linux(machine):
    """The wheels that glibc 2.28 takes."""
    return [f"manylinux_2_{minor}_{machine}" for minor in range(5, 29)] + [
        f"manylinux2014_{machine}"
    ]


MARKERS = ("sys_platform", "platform_system", "os_name", "platform_machine")
SYSTEMS = {
    ("linux", "Linux", "posix", "x86_64"): linux("x86_64"),
    ("linux", "Linux", "posix", "aarch64"): linux("aarch64"),
    ("darwin", "Darwin", "posix", "arm64"): list(tags.mac_platforms((13, 0), "arm64")),
    ("win32", "Windows", "nt", "AMD64"): ["win_amd64"],
}


@cache
def pins():
    """Each pin, with the tags of all its wheels."""
    wheels = {}
    for package in tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]:
        names = [wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", [])]
        pin = f"{package['name']}=={package['version']}"
        wheels[pin] = {tag for name in names for tag in parse_wheel_filename(name)[3]}
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    return [(Requirement(line), wheels[line.split()[0]]) for line in lines if "==" in line]


def without_a_wheel(minor, system):
    platforms, abi = SYSTEMS[system], f"cp3{minor}"
    usable = {
        *tags.cpython_tags((3, minor), [abi], platforms),
        *tags.compatible_tags((3, minor), abi, platforms),
    }
    environment = dict(zip(MARKERS, system, strict=True))
    return {
        pin.name
        for patch in (0, 99)  # a pin may change within a version
        for pin, offered in pins()
        if usable.isdisjoint(offered)
        and (
            pin.marker is None
            or pin.marker.evaluate(environment | {"python_full_version": f"3.{minor}.{patch}"})
        )
    }


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: f"{system[1]}-{system[3]}")
@pytest.mark.parametrize("minor", [11, 12, 13, 14])
def test_nothing_needs_a_compiler_but_what_the_readme_says(minor, system):
    compiled = {"immutables"} if minor == 14 else set()  # Snakemake needs it
    assert without_a_wheel(minor, system) == PURE_PYTHON_SOURCES | compiled
