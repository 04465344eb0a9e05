"""Whether torch could use a CUDA device, found out without the seconds that importing torch takes."""

import ctypes
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path


def has_cuda() -> bool:
    return _torch_is_built_for_cuda() and _device_count() > 0


def _torch_is_built_for_cuda() -> bool:
    torch = find_spec("torch")
    if torch is None or torch.origin is None:
        return False
    return runpy.run_path(str(Path(torch.origin).with_name("version.py")))["cuda"] is not None


def _device_count() -> int:
    """Asks the driver, which honours CUDA_VISIBLE_DEVICES."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return 0
    count = ctypes.c_int()
    failed = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
    return 0 if failed else count.value
