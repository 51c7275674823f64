"""bundle.py PREFIX: gives an installed tree the libraries and Qt plugins that a desktop may lack, and their notices."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

SYSTEM = set(re.findall(r"^lib.*", Path("packaging/tarball/system-libraries.txt").read_text(), re.MULTILINE))
PLUGINS = ["platforms/libqxcb.so", "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
           "iconengines/libqsvgicon.so", "imageformats/libqsvg.so", "platforms/libqwayland-generic.so",
           "wayland-shell-integration/libxdg-shell.so", "wayland-decoration-client/libbradient.so"]


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def loaded_by(files: list[Path]) -> dict[str, Path]:
    return {name: Path(path) for name, path in re.findall(r"^\t(\S+) => (/\S+)", output("ldd", *files), re.MULTILINE)}


def needed_by(file: Path) -> list[str]:
    return re.findall(r"NEEDED +(\S+)", output("objdump", "--private-headers", file))


def to_carry(files: list[Path]) -> dict[str, Path]:
    known = loaded_by(files)
    carried: dict[str, Path] = {}
    waiting = list(files)
    while waiting:
        for name in set(needed_by(waiting.pop())) & known.keys() - SYSTEM - carried.keys():
            carried[name] = known[name]
            waiting.append(known[name])
    return carried


def add_notices(files: list[Path], folder: Path) -> None:
    """Each package's licence, and the version whose source Debian keeps."""
    owners = output("dpkg-query", "--search", *(f"*{str(file.resolve()).removeprefix('/usr')}" for file in files))
    packages = sorted({line.partition(":")[0] for line in owners.splitlines()})
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    for package in packages:
        shutil.copy(f"/usr/share/doc/{package}/copyright", folder / f"{package}.copyright")
    sources = output("dpkg-query", "-Wf", "${Package}: ${source:Package} ${source:Version}\n", *packages)
    (folder / "SOURCES").write_text(f"These are Debian's builds, unchanged, of these source packages.\n\n{sources}")


def main(prefix: Path) -> None:
    programs = prefix / "libexec/deskgate"
    # The command loads only libc.
    linked = [program for program in programs.glob("deskgate*") if program.name != "deskgate"]
    qt = loaded_by(linked)["libQt6Core.so.6"].parent / "qt6/plugins"
    plugins = {f"plugins/{name}": qt / name for name in PLUGINS}
    libraries = {f"lib/{name}": path for name, path in to_carry([*linked, *plugins.values()]).items()}
    for name, path in (plugins | libraries).items():
        (programs / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, programs / name)
    (programs / "qt.conf").write_text("[Paths]\nPlugins = plugins\n")
    # Unlike a RUNPATH, an RPATH also serves the libraries and the plugins. Unlike a variable, no child inherits it.
    subprocess.run(["patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/lib", *linked], check=True)
    add_notices(list((plugins | libraries).values()), prefix / "share/doc/deskgate/libraries")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
