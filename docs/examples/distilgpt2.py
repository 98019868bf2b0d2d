"""Continues a text with distilgpt2, once on kgenblas and once on NumPy, and compares their tokens and times.

It needs `pip install huggingface_hub safetensors 'tokenizers>=1'`, and downloads 350 MB the first time.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import kgenblas
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

MODEL = "distilbert/distilgpt2"
BLOCKS, HEADS, NEW_TOKENS = 6, 12, 32
PROMPT = (
    "The lighthouse stood on a rock two miles from the shore, and in winter no boat could reach it for weeks. "
    "The keeper had lived there for thirty years. Every evening he climbed the stairs, lit the lamp, and wrote"
)

# A linear layer takes its name, x, an activation and a residual.
Linear = Callable[[str, Any, str | None, Any], Any]

tokenizer = Tokenizer.from_pretrained(MODEL).compile()
stored = {
    name.removeprefix("transformer."): value
    for name, value in load_file(hf_hub_download(MODEL, "model.safetensors")).items()
}
prompt = list(tokenizer.encode(sys.argv[1] if len(sys.argv) > 1 else PROMPT).ids)

# The file has a column for each output. Both sides get the same weights, rounded to halves.
halves = {
    name.removesuffix(".weight"): value.T.astype(np.float16, order="C")
    for name, value in stored.items()
    if ".c_" in name and name.endswith(".weight")
}
halves["wte"] = stored["wte.weight"].astype(np.float16)
floats = {name: value.astype(np.float32) for name, value in halves.items()}
resident = {name: kgenblas.Weights(value).pack(1 if name == "wte" else len(prompt)) for name, value in halves.items()}


def on_kgenblas(name: str, x: Any, activation: str | None, residual: Any) -> Any:
    return kgenblas.linear(x, resident[name], stored.get(name + ".bias"), activation, residual=residual)


def on_numpy(name: str, x: Any, activation: str | None, residual: Any) -> Any:
    y = x @ floats[name].T + stored.get(name + ".bias", 0)
    if activation == "gelu":
        y *= 0.5 + 0.5 * np.tanh(0.7978846 * (y + 0.044715 * y * y * y))
    return y if residual is None else y + residual


def normalised(name: str, x: Any) -> Any:
    x = x - x.mean(-1, keepdims=True)
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5) * stored[name + ".weight"] + stored[name + ".bias"]


def attended(projected: Any, cache: Any, first: int) -> Any:
    """Each new token attends to those up to itself. The cache has the keys and values of all of them."""
    count = len(projected)
    parts = projected.reshape(count, 3, HEADS, -1).transpose(1, 2, 0, 3)
    cache[:, :, first : first + count] = parts[1:]
    keys, values = cache[:, :, : first + count]
    scores = parts[0] @ keys.transpose(0, 2, 1) / 8
    scores += np.triu(np.full((count, first + count), -np.inf, np.float32), first + 1)
    shares = np.exp(scores - scores.max(-1, keepdims=True))
    return (shares / shares.sum(-1, keepdims=True) @ values).transpose(1, 0, 2).reshape(count, -1)


def next_token(linear: Linear, tokens: list[int], caches: Any, first: int) -> int:
    x = floats["wte"][tokens] + stored["wpe.weight"][first : first + len(tokens)]
    for block in range(BLOCKS):
        name = f"h.{block}."
        projected = linear(name + "attn.c_attn", normalised(name + "ln_1", x), None, None)
        x = linear(name + "attn.c_proj", attended(projected, caches[block], first), None, x)
        hidden = linear(name + "mlp.c_fc", normalised(name + "ln_2", x), "gelu", None)
        x = linear(name + "mlp.c_proj", hidden, None, x)
    return int(linear("wte", normalised("ln_f", x[-1:]), None, None).argmax())


def generate(linear: Linear) -> tuple[list[int], float, float]:
    """The new tokens, and the seconds for the prompt and for each further token."""
    caches = np.zeros((BLOCKS, 2, HEADS, len(prompt) + NEW_TOKENS, 64), np.float32)
    start = time.perf_counter()
    tokens = [next_token(linear, prompt, caches, 0)]
    middle = time.perf_counter()
    while len(tokens) < NEW_TOKENS:
        tokens.append(next_token(linear, tokens[-1:], caches, len(prompt) + len(tokens) - 1))
    return tokens, middle - start, (time.perf_counter() - middle) / (NEW_TOKENS - 1)


results = []
for title, layer in (("kgenblas", on_kgenblas), ("NumPy", on_numpy)):
    # The first run compiles the kernels.
    runs, prompts, steps = zip(*(generate(layer) for _ in range(5)), strict=True)
    results.append(runs[-1])
    print(f"{title}: {1e3 * min(prompts):.1f} ms for {len(prompt)} tokens, then {1e3 * min(steps):.1f} ms a token")
print(tokenizer.decode(prompt + results[0]))
if results[0] != results[1]:
    sys.exit("NumPy gives other tokens: " + tokenizer.decode(results[1]))
