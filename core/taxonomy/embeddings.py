"""Optional sentence embeddings, which link phrases that share no word. Needs the `embeddings` extra."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from textstrata.core.errors import InputError

Embedder = Callable[[Sequence[str]], np.ndarray]
"""Turns phrases into vectors of length 1, a row each."""

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
NETWORK_FILES = ("onnx/model.onnx", "model.onnx")
TOKENIZER_FILE = "tokenizer.json"
LONGEST_PHRASE = 64  # tokens


def load_embedder(model: str | Path = DEFAULT_MODEL) -> Embedder:
    """Load a mean-pooled ONNX model from a folder, or by its name on Hugging Face (downloaded once)."""
    try:
        import onnxruntime
        import tokenizers
        from huggingface_hub import snapshot_download
    except ImportError as error:
        raise InputError('Embeddings need an extra: pip install "textstrata[embeddings]".') from error
    try:
        folder = Path(model)
        if not folder.is_dir():
            folder = Path(snapshot_download(str(model), allow_patterns=[*NETWORK_FILES, TOKENIZER_FILE]))
        networks = [folder / name for name in NETWORK_FILES if (folder / name).is_file()]
        if not networks:
            raise FileNotFoundError(f"it has no {' or '.join(NETWORK_FILES)}")
        tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(max_length=LONGEST_PHRASE)
        encoder = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a phrase is too short to share out
        session = onnxruntime.InferenceSession(networks[0], options, providers=["CPUExecutionProvider"])
    except Exception as error:  # the three libraries' errors have no other base in common
        raise InputError(
            f"The embedding model {model} could not be loaded from a folder or by name: {error}"
        ) from error
    names = [each.name for each in session.get_inputs()]

    @lru_cache(maxsize=20_000)
    def embed(phrase: str) -> np.ndarray:
        tokens = np.array([encoder.encode(phrase).ids], np.int64)
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        vector = session.run(None, {name: inputs[name] for name in names})[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)

    return lambda phrases: np.array([embed(phrase) for phrase in phrases])


def chosen_embedder() -> Embedder | None:
    """The model that TEXTSTRATA_EMBEDDINGS names, if any. "default" stands for DEFAULT_MODEL."""
    model = os.environ.get("TEXTSTRATA_EMBEDDINGS")
    return _loaded_once(DEFAULT_MODEL if model == "default" else model) if model else None


_loaded_once = lru_cache(1)(load_embedder)
