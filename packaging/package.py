"""Makes the wheel, or an installation for C++ and the shell, of what is in build/. Run it through ./run."""

import os
import shutil
import sys
import tempfile
import tomllib
from pathlib import Path

from bundle import RUNTIME, UNWINDER, copy_libraries, copy_licences, libraries_of, make_private, output_of, search_in

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
# The stable ABI serves Python 3.12 and later, and 3.11 has a module of its own. pixi.toml sets the C library.
TAG = "cp311-abi3-manylinux_2_28_x86_64"


def copy_build(prefix: Path) -> list[Path]:
    """Returns the program and the library."""
    output_of("cmake", "--install", BUILD, "--prefix", prefix, "--strip")
    return [prefix / "bin" / "termwise", prefix / "lib" / "libtermwise.so"]


def install(prefix: Path) -> None:
    """termwise-torch and termwise-mpi.so still load LibTorch and MPI from the checkout."""
    binaries = copy_build(prefix)
    libraries = libraries_of(binaries)
    copy_libraries(libraries, prefix / "lib" / "termwise")
    copy_licences(libraries.values(), prefix / "share" / "termwise" / "licenses")
    for binary in binaries:
        search_in(binary, prefix / "lib" / "termwise")


def build_for_python311() -> Path:
    prefix, folder = BUILD / "python311" / "prefix", BUILD / "python311" / "module"
    copy_build(prefix)
    python = ROOT / ".pixi" / "envs" / "python311" / "bin" / "python"
    options = [f"-DPython_EXECUTABLE={python}", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Release"]
    output_of("cmake", "-S", ROOT / "python", "-B", folder, "-G", "Ninja", *options)
    output_of("cmake", "--build", folder, "--target", "_core")
    return next(folder.glob("termwise/_core.*.so"))


def fill_package(package: Path, licences: Path) -> None:
    """The package's folder is also the prefix of an installation."""
    binaries = copy_build(package)
    for unused in ("include", "lib/cmake"):
        shutil.rmtree(package / unused)
    shutil.copytree(
        BUILD / "python" / "termwise", package, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__")
    )
    shutil.copy(build_for_python311(), package)
    libraries = libraries_of(binaries)
    copy_licences(libraries.values(), licences)
    binaries += package.glob("_core.*.so")
    for binary in binaries:
        search_in(binary, package / "lib")
    make_private(copy_libraries(libraries, package / "lib"), binaries)
    # The trainer is a process of its own, which shares these with the LibTorch of the extra.
    copy_libraries({name: libraries[name] for name in (RUNTIME, UNWINDER, "libhwy.so.1")}, package / "lib" / "train")
    # It then loads the system's Open MPI, which alone can match the system's mpirun.
    search_in(package / "lib" / "termwise-mpi.so", package / "lib" / "train")
    search_in(package / "bin" / "termwise-torch", package / "lib" / "train", package.parent / "torch" / "lib")


def describe(folder: Path, version: str) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    fields = [
        ("Metadata-Version", "2.4"),
        ("Name", project["name"]),
        ("Version", version),
        ("Summary", project["description"]),
        ("License-Expression", project["license"]),
        ("Requires-Python", project["requires-python"]),
        ("Description-Content-Type", "text/markdown"),
    ]
    for extra, needs in project["optional-dependencies"].items():
        fields += [("Provides-Extra", extra), *(("Requires-Dist", f'{need}; extra == "{extra}"') for need in needs)]
    head = "".join(f"{name}: {value}\n" for name, value in fields)
    (folder / "METADATA").write_bytes(f"{head}\n".encode() + (ROOT / project["readme"]).read_bytes())
    (folder / "WHEEL").write_text(f"Wheel-Version: 1.0\nGenerator: termwise\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    scripts = "".join(f"{name} = {function}\n" for name, function in project["scripts"].items())
    (folder / "entry_points.txt").write_text(f"[console_scripts]\n{scripts}")
    shutil.copy(ROOT / "LICENSE", folder / "licenses")


def wheel(destination: Path) -> None:
    version = output_of(BUILD / "bin" / "termwise", "--version").split()[1]
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        metadata = top / f"termwise-{version}.dist-info"
        fill_package(top / "termwise", metadata / "licenses")
        shutil.copy(ROOT / "python" / "termwise_command.py", top)
        describe(metadata, version)
        os.makedirs(destination, exist_ok=True)
        print(output_of(sys.executable, "-m", "wheel", "pack", top, "--dest-dir", destination), end="", file=sys.stderr)


if __name__ == "__main__":
    {"install": install, "package": wheel}[sys.argv[1]](Path(sys.argv[2]).resolve())
