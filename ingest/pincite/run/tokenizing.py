"""A worker has the tokenizer loaded anyway, so it spares the process that embeds from loading it too."""

from array import array
from collections.abc import Callable
from typing import Any

from pincite.build import Built, Job, build

_TEXTS_AT_ONCE = 256


def build_and_tokenize(job: Job, map_batches: Callable[..., Any]) -> Built:
    from pincite.embed.tokenizer import ModelTokenizer

    built, tokenizer = build(job, map_batches), ModelTokenizer(job.recipe.model)
    for at in range(0, len(built.records), _TEXTS_AT_ONCE):
        texts = [record.embedding_text for record in built.records[at : at + _TEXTS_AT_ONCE]]
        for text, ids in zip(texts, tokenizer.input_ids(texts, "document"), strict=True):
            built.input_ids[text] = array("i", ids)
    return built
