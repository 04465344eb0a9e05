"""Pinning a model, and counting with its tokenizer."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from tokenizers import Tokenizer
from tokenizers.models import BPE

from pincite.embed.files import model_folder
from pincite.embed.model import ModelSpec, resolve_model
from pincite.embed.tokenizer import ModelTokenizer, _read_tokenizer
from pincite.errors import ModelError

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
E5 = "intfloat/e5-small-v2"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A local model with MiniLM's config and tokenizer."""
    monkeypatch.setenv("PINCITE_CACHE", str(tmp_path / "cache"))
    weights = shutil.ignore_patterns("*.safetensors", "*.bin", "onnx", "openvino")
    return Path(shutil.copytree(model_folder(MINILM, None), tmp_path / "model", ignore=weights))


def test_a_hub_name_is_pinned_to_its_commit_with_the_limit_of_its_module():
    spec = resolve_model(MINILM)
    assert len(spec.revision) == 40
    assert spec.max_tokens == 256  # Its tokenizer says 512, and its tokenizer.json truncates at 128.
    assert resolve_model("all-MiniLM-L6-v2", spec.revision) == spec
    assert msgspec.json.decode(msgspec.json.encode(spec), type=ModelSpec) == spec


def test_e5_gets_the_prompts_it_does_not_declare():
    spec = resolve_model(E5)
    assert (spec.query_prompt, spec.document_prompt) == ("query: ", "passage: ")
    tokenizer = ModelTokenizer(spec)
    assert tokenizer.count_inputs(["two words"]) == [tokenizer.count("passage: two words") + 2]


def test_a_folder_under_a_parent_named_like_e5_gets_no_prompts(folder):
    parent = folder.with_name("e5-small-comparison")
    parent.mkdir()
    assert resolve_model(str(folder.rename(parent / "minilm"))).query_prompt == ""


def test_declared_prompts_are_used(folder):
    prompts = {"prompts": {"query": "Find: ", "document": "", "passage": "Text: "}}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    spec = resolve_model(str(folder))
    assert (spec.query_prompt, spec.document_prompt) == ("Find: ", "Text: ")


def test_identity_follows_revision_and_prompts():
    specs = [
        ModelSpec("a/b", "1", 9),
        ModelSpec("a/b", "2", 9),
        ModelSpec("a/b", "1", 9, "q"),
        ModelSpec("a/b", "1", 9, "", "q"),
    ]
    assert len({spec.identity for spec in specs}) == len(specs)


def test_a_long_text_is_counted_whole_and_a_short_one_is_not_padded():
    assert ModelTokenizer(resolve_model(MINILM)).count_inputs(["word " * 1000, "word"]) == [1002, 3]


def test_a_folder_is_pinned_by_content_and_refused_once_changed(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    spec = resolve_model("model")
    assert spec.name == str(folder.resolve())
    os.utime(folder / "config.json")
    assert resolve_model("./model") == spec
    (folder / "model.safetensors").write_bytes(b"other weights")
    assert resolve_model("model").identity != spec.identity
    with pytest.raises(ModelError, match="has changed"):
        ModelTokenizer(spec).count("ferry")


def test_a_plain_transformer_takes_its_limit_from_tokenizer_and_positions(folder):
    (folder / "modules.json").unlink()
    (folder / "sentence_bert_config.json").unlink()
    (folder / "tokenizer_config.json").write_text('{"model_max_length": 1e30}')
    assert resolve_model(str(folder)).max_tokens == 512


def test_a_module_that_lower_cases_does_so_before_counting(folder):
    tokenizer_file = json.loads((folder / "tokenizer.json").read_bytes())
    (folder / "tokenizer.json").write_text(json.dumps({**tokenizer_file, "normalizer": None}))
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 64, "do_lower_case": true}')
    upper, lower = ModelTokenizer(resolve_model(str(folder))).input_ids(["HARBOUR", "harbour"], "query")
    assert upper == lower


def test_folders_that_hold_no_model_are_refused(folder):
    with pytest.raises(ModelError, match="does not exist"):
        resolve_model(str(folder / "absent"))
    (folder / "config.json").write_text("{")
    with pytest.raises(ModelError, match="not valid JSON"):
        resolve_model(str(folder))
    (folder / "config.json").unlink()
    with pytest.raises(ModelError, match=r"no config\.json"):
        resolve_model(str(folder))


def test_a_model_that_cannot_be_downloaded_is_a_one_line_error(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match=r"^cannot download the model pincite/absent: .*$"):
        resolve_model("pincite/absent")


def test_counting_with_a_pinned_model_imports_no_heavy_library():
    code = f"""
import sys
from pincite.embed.model import ModelSpec
from pincite.embed.tokenizer import ModelTokenizer
assert ModelTokenizer({resolve_model(MINILM)!r}).count("two words") == 2
assert not {{"torch", "transformers", "openvino", "huggingface_hub.hf_api"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_cached_copy_of_a_tokenizer_is_the_same_tokenizer_also_after_it_was_cut_short(folder, tmp_path):
    original = Tokenizer(BPE({"a": 0, "b": 1, "ab": 2, "abb": 3}, [("a", "b"), ("ab", "b")]))
    original.save(str(folder / "tokenizer.json"))
    assert _read_tokenizer(folder, "key").to_str() == original.to_str()
    copy = tmp_path / "cache/tokenizers/key.json"
    assert json.loads(copy.read_text())["model"]["merges"] == ["a b", "ab b"]
    assert _read_tokenizer(folder, "key").to_str() == original.to_str()
    copy.write_text(copy.read_text()[:50])
    assert _read_tokenizer(folder, "key").to_str() == original.to_str()
