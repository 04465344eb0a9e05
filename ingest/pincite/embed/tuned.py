"""A converted model on OpenVINO: one unpadded text a request, one stream a core."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from pincite.embed.files import first_line
from pincite.embed.forms import Form
from pincite.embed.model import ModelSpec, Role
from pincite.embed.tokenizer import ModelTokenizer
from pincite.errors import ModelError
from pincite.runtime import core, openvino, runtime_version
from pincite.threads import allowed_threads, cores

# A second request waits in each stream, so that no core idles while a Python thread waits for the GIL.
_REQUESTS_PER_STREAM = 2
# Each stream keeps kernels for the text lengths it has seen, about 1 MB a length. The streams share this many.
_KEPT_LENGTHS = 64
# With fewer, the layers of one request would push out each other's kernels.
_LEAST_KERNELS = 16
# Queries are short, so their lengths recur, and making the kernels would be a third of their time.
_QUERY_KERNELS = 2048


class TunedEncoder:
    def __init__(self, spec: ModelSpec, folder: Path, form: Form) -> None:
        self.runtime = f"openvino {runtime_version} {form.name}"
        self._folder = folder
        self._form = form
        self._tokenizer = ModelTokenizer(spec)
        self._cores = allowed_threads.get() or cores()
        # A loaded model points into this memory map without keeping it alive.
        self._blob = openvino.tensor_from_file(folder / form.file_name)
        self._models: dict[int, Any] = {}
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

    def _model(self, streams: int) -> Any:
        """The model with the cores shared out among this many streams, loaded when first needed."""
        with self._lock:
            if streams not in self._models:
                self._models[streams] = self._load(streams)
            return self._models[streams]

    def _load(self, streams: int) -> Any:
        kernels = _QUERY_KERNELS if streams == 1 < self._cores else max(_KEPT_LENGTHS // streams, _LEAST_KERNELS)
        settings = {
            **self._form.settings,
            "NUM_STREAMS": str(streams),
            "INFERENCE_NUM_THREADS": self._cores,
            "CPU_RUNTIME_CACHE_CAPACITY": str(kernels),
            "ENABLE_CPU_PINNING": False,  # Other processes read documents on the same cores.
        }
        try:
            return core.import_model(self._blob, "CPU", settings)
        except RuntimeError as error:
            raise ModelError(f"cannot load the converted model, delete {self._folder}: {first_line(error)}") from error


def _embed(model: Any, input_ids: list[int]) -> np.ndarray:
    """The text's vector, as a matrix of one row."""
    request = model.create_infer_request()
    request.start_async([np.array([input_ids], np.int64)])
    request.wait()
    vector = request.get_output_tensor().data
    return vector / np.linalg.norm(vector)
