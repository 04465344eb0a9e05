"""A converted model on OpenVINO: one unpadded text a request, one stream a core."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Literal

import numpy as np

from pincite.embed.files import first_line
from pincite.embed.model import ModelSpec, Role
from pincite.embed.runtime import CompiledModel, core, runtime_version
from pincite.embed.tokenizer import ModelTokenizer
from pincite.errors import ModelError

Form = Literal["int8", "bfloat16", "float32"]
MODEL_FILE = "model.xml"

_FORM_SETTINGS: dict[Form, dict[str, object]] = {
    "int8": {"INFERENCE_PRECISION_HINT": "f32", "DYNAMIC_QUANTIZATION_GROUP_SIZE": 32},
    "bfloat16": {"INFERENCE_PRECISION_HINT": "bf16"},
    "float32": {"INFERENCE_PRECISION_HINT": "f32"},
}
# A second request waits in each stream, so that no core idles while a Python thread waits for the GIL.
_REQUESTS_PER_STREAM = 2


class TunedEncoder:
    def __init__(self, spec: ModelSpec, folder: Path, form: Form) -> None:
        self.runtime = f"openvino {runtime_version} {form}"
        self._folder = folder
        self._form = form
        self._tokenizer = ModelTokenizer(spec)
        self._cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._models: dict[int, CompiledModel] = {}
        self._lock = Lock()

    def encode(self, texts: Sequence[str], role: Role) -> np.ndarray:
        inputs = self._tokenizer.input_ids(texts, role)
        if role == "query" and len(inputs) == 1:
            return _embed(self._model(streams=1), inputs[0])
        model = self._model(streams=self._cores)
        vectors = np.empty((len(inputs), model.output().partial_shape[1].get_length()), np.float32)
        # With the short texts last, all streams finish at about the same time.
        order = sorted(range(len(inputs)), key=lambda index: -len(inputs[index]))
        with ThreadPoolExecutor(self._cores * _REQUESTS_PER_STREAM) as pool:
            for index, vector in zip(order, pool.map(lambda index: _embed(model, inputs[index]), order), strict=True):
                vectors[index] = vector[0]
        return vectors

    def _model(self, streams: int) -> CompiledModel:
        """The model with the cores shared out among this many streams, compiled when first needed."""
        with self._lock:
            if streams not in self._models:
                self._models[streams] = self._compile(streams)
            return self._models[streams]

    def _compile(self, streams: int) -> CompiledModel:
        settings = {
            **_FORM_SETTINGS[self._form],
            "NUM_STREAMS": str(streams),
            "INFERENCE_NUM_THREADS": self._cores,
            "ENABLE_CPU_PINNING": False,  # Other processes read documents on the same cores.
        }
        try:
            return core.compile_model(self._folder / MODEL_FILE, "CPU", settings)
        except RuntimeError as error:
            raise ModelError(f"cannot load the converted model, delete {self._folder}: {first_line(error)}") from error


def _embed(model: CompiledModel, input_ids: list[int]) -> np.ndarray:
    """The text's vector, as a matrix of one row."""
    request = model.create_infer_request()
    request.start_async([np.array([input_ids], np.int64)])
    request.wait()
    vector = request.get_output_tensor().data
    return vector / np.linalg.norm(vector)
