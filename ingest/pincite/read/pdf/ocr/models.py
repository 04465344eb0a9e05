"""RapidOCR's line detector and recognizer, run from the files in its wheel so that nothing can be downloaded."""

import os
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np

from pincite.threads import allowed_threads

LINE_HEIGHT = 48
"""The pixels of a line as the recognizer takes it."""
_NARROWEST_INPUT = 96
_DETECTOR_GRID = 32


class Letter(NamedTuple):
    text: str
    x: float
    confidence: float


def detect_lines(image: np.ndarray, shrink: float) -> np.ndarray:
    """The four corners of each line of text, clockwise from the top left. The detector sees the image shrunk."""
    size = [max(1, round(side * shrink / _DETECTOR_GRID)) * _DETECTOR_GRID for side in image.shape[1::-1]]
    heat = _run("det", cv2.resize(image, size, interpolation=cv2.INTER_AREA))
    # Imported after the first run, which turns off the telemetry of the ONNX Runtime that RapidOCR may load.
    from rapidocr.ch_ppocr_det.utils import DBPostProcess

    outline = DBPostProcess(thresh=0.3, box_thresh=0.5, max_candidates=heat.size, unclip_ratio=1.6, use_dilation=True)
    corners, _ = outline(heat, (image.shape[0], image.shape[1]))
    return np.array(corners, np.float64).reshape(-1, 4, 2)


def recognize(line: np.ndarray) -> list[Letter]:
    """One line at a time: in a batch, the padding to its widest line would change what is read."""
    height, width = line.shape[:2]
    scale = LINE_HEIGHT / height
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    scaled = cv2.resize(line, (max(1, round(width * scale)), LINE_HEIGHT), interpolation=method)
    padding = max(0, _NARROWEST_INPUT - scaled.shape[1])
    padded = np.pad(scaled, ((0, 0), (0, padding), (0, 0)), constant_values=127)
    steps = _run("rec", padded)[0]
    best, step_width, alphabet = steps.argmax(axis=1), padded.shape[1] / len(steps) / scale, _alphabet()
    starts = np.flatnonzero((best > 0) & (best != np.r_[0, best[:-1]]))
    return [Letter(alphabet[best[n]], float((n + 0.5) * step_width), float(steps[n, best[n]])) for n in starts]


def _run(model: str, image: np.ndarray) -> np.ndarray:
    session = _session(model, allowed_threads.get())
    batch = image.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    return session.run(None, {session.get_inputs()[0].name: batch})[0]


@cache
def _alphabet() -> list[str]:
    listed = _session("rec", allowed_threads.get()).get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


@cache
def _session(model: str, threads: int) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    # Every input has another shape, so an arena only grows.
    options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    path = files("rapidocr") / "models" / f"PP-OCRv6_{model}_small.onnx"
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
