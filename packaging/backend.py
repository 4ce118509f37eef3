"""Lets pip install from a checkout or a git URL. The compiler and libraries come from pixi, as in ./run package."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    # pip's isolation is meant for this interpreter, and would hide the packages of pixi's.
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["bash", "run", "package", folder], check=True, env=environment)
        (wheel,) = Path(folder).iterdir()
        shutil.copy(wheel, wheel_directory)
    return wheel.name


class UnsupportedOperation(Exception):
    """PEP 517's name for it."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("Termwise is built from its git repository; build the wheel instead")
