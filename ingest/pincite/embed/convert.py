"""The child process that converts a model and checks it: `python -m pincite.embed.convert SPEC_JSON FOLDER`."""

import sys
from pathlib import Path

import msgspec
import numpy as np

from pincite.embed.conversions import VERDICT_FILE, Verdict
from pincite.embed.encoder import Encoder
from pincite.embed.files import first_line
from pincite.embed.model import ModelSpec
from pincite.embed.probes import probe_texts, trace_text
from pincite.embed.reference import ReferenceEncoder
from pincite.embed.runtime import core
from pincite.embed.tokenizer import ModelTokenizer
from pincite.embed.tuned import MODEL_FILE, Form, TunedEncoder
from pincite.errors import PinciteError

LEAST_COSINE = 0.995
_QUERY = "Which depot had the highest cost?"


def convert(spec: ModelSpec, folder: Path) -> Verdict:
    """Leave in the folder the fastest form that agrees with sentence-transformers, or nothing."""
    from pincite.embed.graph import save_graph, trace_graph

    reference = ReferenceEncoder(spec, "cpu")
    tokenizer = ModelTokenizer(spec)
    texts = probe_texts(tokenizer, spec.max_tokens)
    expected = _probe(reference, texts)
    example = tokenizer.input_ids([trace_text(tokenizer, spec.max_tokens)], "document")[0]
    try:
        graph = trace_graph(reference.model, example)
    except (MemoryError, OSError):
        raise  # A fault of this run, which must not be remembered as one of the model.
    except Exception as error:
        return Verdict(None, {}, first_line(error))

    cosines: dict[Form, float] = {}
    for form in _forms():
        save_graph(graph, folder / MODEL_FILE, compress=form == "int8")
        cosines[form] = _least_cosine(TunedEncoder(spec, folder, form), texts, expected)
        if cosines[form] >= LEAST_COSINE:
            return Verdict(form, cosines)
        for file in folder.iterdir():
            file.unlink()
    return Verdict(None, cosines, f"no form reached a cosine of {LEAST_COSINE}")


def _forms() -> list[Form]:
    """Fastest first."""
    has_bfloat16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
    return ["int8", "bfloat16", "float32"] if has_bfloat16 else ["int8", "float32"]


def _probe(encoder: Encoder, texts: list[str]) -> np.ndarray:
    return np.vstack([encoder.encode(texts, "document"), encoder.encode([_QUERY], "query")])


def _least_cosine(encoder: Encoder, texts: list[str], expected: np.ndarray) -> float:
    """Zero for a graph that cannot run, as when the trace has fixed the length of its input."""
    try:
        cosines = (_probe(encoder, texts) * expected).sum(axis=1)
    except (PinciteError, RuntimeError, ValueError):
        return 0.0
    return float(np.nan_to_num(cosines).min())


def main(spec_json: str, folder: Path) -> None:
    # OpenVINO's converter and NNCF both report their use through this package, and do without where it is missing.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    try:
        verdict = convert(msgspec.json.decode(spec_json, type=ModelSpec), folder)
    except PinciteError as error:
        sys.exit(str(error))
    (folder / VERDICT_FILE).write_bytes(msgspec.json.encode(verdict))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
