"""The cache of converted models. A missing one is made by a child process, so the caller never imports torch."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from filelock import FileLock

from pincite.embed.cache import cache_folder, digest
from pincite.embed.files import weights_folder
from pincite.embed.model import ModelSpec
from pincite.embed.runtime import core, runtime_version
from pincite.embed.tuned import Form
from pincite.errors import ModelError

VERDICT_FILE = "verdict.json"
# Raise this with any change to the converted graph, its settings or its check.
_RECIPE = 1


class Verdict(msgspec.Struct, frozen=True):
    """The form that passed the check, if one did, and what became of each that was tried."""

    form: Form | None
    least_cosines: dict[Form, float]
    failure: str | None = None


def converted_model(spec: ModelSpec, notify: Callable[[str], None]) -> tuple[Path, Verdict]:
    """The folder of this model's conversion for this runtime and kind of CPU, and its verdict."""
    cpu = [core.get_property("CPU", name) for name in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")]
    key = digest(spec.identity, runtime_version, cpu, _RECIPE)
    folder = cache_folder("models") / f"{Path(spec.name).name}-{key}"
    if not (folder / VERDICT_FILE).exists():
        notify(f"Preparing {spec.name} for this CPU. This is done once, and can take a few minutes.")
        with FileLock(f"{folder}.lock"):
            if not (folder / VERDICT_FILE).exists():
                _convert(spec, folder)
    return folder, msgspec.json.decode((folder / VERDICT_FILE).read_bytes(), type=Verdict)


def _convert(spec: ModelSpec, folder: Path) -> None:
    weights_folder(spec.name, spec.revision)  # Downloaded here, where the user sees its progress.
    for leftover in folder.parent.iterdir():
        if leftover.is_dir() and leftover.name.startswith(folder.name):
            shutil.rmtree(leftover, ignore_errors=True)
    with TemporaryDirectory(prefix=folder.name, dir=folder.parent) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        # -P keeps the modules of the user's working directory out of the child.
        command = [sys.executable, "-P", "-m", "pincite.embed.convert", msgspec.json.encode(spec).decode(), str(draft)]
        child = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        if child.returncode:
            last_line = child.stderr.strip().rpartition("\n")[2]
            cause = last_line if child.returncode > 0 else f"the converter was ended by signal {-child.returncode}"
            raise ModelError(f"cannot prepare {spec.name}: {cause}")
        draft.rename(folder)
