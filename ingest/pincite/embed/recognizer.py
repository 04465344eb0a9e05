"""A named-entity model, on transformers."""

from pincite.embed.files import first_line, weights_folder
from pincite.embed.model import read_config, resolve_model
from pincite.errors import ModelError

_WINDOWS_PER_OVERLAP = 8


class Recognizer:
    """A long text is read in overlapping windows, so nothing is cut off. Code that ships with a model is never run."""

    def __init__(self, model: str) -> None:
        spec = resolve_model(model)
        folder = weights_folder(spec.name, spec.revision)
        # Any other model would be given a tagging layer of random weights.
        architectures = read_config(folder / "config.json").get("architectures") or []
        if not any("TokenClassification" in name for name in architectures):
            raise ModelError(f"{model} is not a token-classification model")
        from transformers import AutoTokenizer, pipeline

        try:
            self._pipeline = pipeline(
                "token-classification",
                model=str(folder),
                tokenizer=AutoTokenizer.from_pretrained(folder, model_max_length=spec.max_tokens),
                aggregation_strategy="first",
                stride=spec.max_tokens // _WINDOWS_PER_OVERLAP,
            )
        except Exception as error:  # Each weight format and architecture has errors of its own.
            raise ModelError(f"cannot load the entity model {model}: {first_line(error)}") from error

    def find(self, text: str) -> list[tuple[str, str]]:
        """The type of each mention, and its words as the text has them."""
        return [(found["entity_group"], text[found["start"] : found["end"]].strip()) for found in self._pipeline(text)]
