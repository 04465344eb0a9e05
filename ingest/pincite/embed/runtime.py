"""OpenVINO's inference API alone.

A plain `import openvino` also loads the model converter, which sends a telemetry event as it is imported.
The package does without the converter when that import fails, so here it is made to fail.
"""

import sys

_CONVERTER = "openvino.tools.ovc"

if "openvino" not in sys.modules:
    sys.modules[_CONVERTER] = None  # type: ignore[assignment]
    try:
        import openvino  # noqa: F401
    finally:
        del sys.modules[_CONVERTER]

from openvino import CompiledModel, Core, get_version  # noqa: E402

__all__ = ["CompiledModel", "core", "runtime_version"]

core = Core()
runtime_version: str = get_version().partition("-")[0]
