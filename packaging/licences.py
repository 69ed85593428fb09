"""Gather the licence of everything in the frozen app, from wherever each file came."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)
COMMON = Path("/usr/share/common-licenses")


def collect(bundled: Iterable[str], folder: Path) -> None:
    sources = {os.path.realpath(source) for source in bundled}
    folder.mkdir()
    lines = [f"Python {sys.version.split()[0]}: PSF-2.0"]
    python = Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt")
    _copy(next(path for path in python if path.exists()), folder / "Python" / "LICENSE.txt")
    inside = [
        d for d in distributions() if any(os.path.realpath(f.locate()) in sources for f in d.files or ())
    ]
    for package in {d.name.lower(): d for d in (*inside, distribution("pyinstaller"))}.values():
        lines.append(f"{package.name} {package.version}: {_declared(package)}")
        for file in package.files or ():
            if LICENCE_FILE.search(file.name) and file.suffix not in (".py", ".pyc"):
                _copy(Path(file.locate()), folder / package.name / Path(*file.parts[1:]))
    for name in _debian_packages(sources):
        lines.append(f"{name} (system library): see its copyright file")
        _copy(Path("/usr/share/doc", name, "copyright"), folder / name / "copyright")
    if COMMON.is_dir():
        shutil.copytree(COMMON, folder / "common-licenses")
    notice = Path(__file__).with_name("NOTICE.txt").read_text(encoding="utf-8")
    (folder / "NOTICE.txt").write_text(
        "\n".join([notice, *sorted(lines, key=str.lower), ""]), encoding="utf-8"
    )


def _declared(package: Distribution) -> str:
    about = package.metadata
    classified = [
        line.split(" :: ")[-1] for line in about.get_all("Classifier", []) if line.startswith("License")
    ]
    declared = (
        about.get("License-Expression") or ", ".join(classified) or about.get("License") or "none declared"
    )
    return declared.splitlines()[0]


def _debian_packages(sources: set[str]) -> set[str]:
    system = [
        f"*/{Path(source).name}"
        for source in sources
        if source.startswith(("/lib", "/usr/lib")) and ".so" in source
    ]
    if not system:
        return set()
    if not shutil.which("dpkg-query"):
        raise SystemExit("The licences of system libraries are read with dpkg. Build on Debian or Ubuntu.")
    owners = subprocess.run(["dpkg-query", "--search", *system], capture_output=True, text=True, check=True)
    return {line.split(":")[0] for line in owners.stdout.splitlines()}


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
