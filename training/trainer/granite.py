"""Dense Granite with a low-rank adapter, laid out so that many chats can share one prefix."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from frozen import DEVICE, DTYPE, frozen_linear

# Each adapted product, and the stored weights that are stacked to make it.
PRODUCTS = {
    "qkv": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "out": ["self_attn.o_proj"],
    "up": ["shared_mlp.input_linear"],
    "down": ["shared_mlp.output_linear"],
}
QUERIES_AT_ONCE = 256
# The tokenizer numbers its tokens from the commonest to the rarest.
COMMON_TOKENS = 8192

# For each product, the pair (A, B), which adds B @ A to its weight.
Adapter = dict[str, tuple[Tensor, Tensor]]
# For each layer, keys and values stacked as [2, heads, tokens, width].
Cache = list[Tensor]


def attend(queries: Tensor, cache: Tensor) -> Tensor:
    """Causal attention for the last tokens of `cache`. On a CPU, plain products beat PyTorch's fused kernel."""
    _, heads, seen, width = cache.shape
    seen -= len(queries)
    outputs = []
    for block in queries.split(QUERIES_AT_ONCE):
        count = len(block)
        seen += count
        keys, values = cache[:, :, :seen]
        future = block.new_full((count, seen), -torch.inf).triu_(seen - count + 1)
        # The query heads that share a key head become further rows of one product.
        rows = block.view(count, heads, -1, width).permute(1, 2, 0, 3).reshape(heads, -1, width)
        scores = torch.baddbmm(future.repeat(rows.shape[1] // count, 1), rows, keys.mT)
        mixed = scores.softmax(-1) @ values
        outputs.append(mixed.view(heads, -1, count, width).permute(2, 0, 1, 3).reshape(count, -1))
    return torch.cat(outputs)


class Granite:
    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text())
        stored = load_file(folder / "model.safetensors")
        self.table = stored["model.embed_tokens.weight"].to(DEVICE, DTYPE)
        self.scored, self.output = torch.arange(len(self.table), device=DEVICE), self.table
        self.norms = {name: weight.to(DEVICE, DTYPE) for name, weight in stored.items() if "norm" in name}
        self.products = {}
        # For each product, the shape of each stored weight in it.
        self.parts: dict[str, dict[str, torch.Size]] = {}
        for layer in range(self.config["num_hidden_layers"]):
            for product, parts in PRODUCTS.items():
                names = [f"model.layers.{layer}.{part}" for part in parts]
                weights = {name: stored[f"{name}.weight"] for name in names}
                self.products[f"{layer}.{product}"] = frozen_linear(torch.cat(list(weights.values())))
                self.parts[f"{layer}.{product}"] = {name: weight.shape for name, weight in weights.items()}

    def norm(self, name: str, rows: Tensor) -> Tensor:
        scale = (rows.square().mean(-1, keepdim=True) + self.config["rms_norm_eps"]).rsqrt()
        return torch.mul((rows * scale).to(DTYPE), self.norms[f"model.{name}.weight"])

    def read(self, adapter: Adapter, chats: list[list[int]], prefix: Cache | None = None) -> tuple[Tensor, Cache]:
        """The last hidden state and the cache of every token. Each chat follows `prefix`, and sees no other."""
        config = self.config
        heads, key_heads = config["num_attention_heads"], config["num_key_value_heads"]
        width = config["hidden_size"] // heads
        lengths = [len(chat) for chat in chats]
        start = prefix[0].shape[2] if prefix else 0
        places = torch.cat([torch.arange(start, start + length) for length in lengths])
        angles = places[:, None, None] / config["rope_theta"] ** (torch.arange(0, width, 2) / width)
        cos = torch.cat([angles.cos(), angles.cos()], -1).to(DEVICE, DTYPE)
        sin = torch.cat([-angles.sin(), angles.sin()], -1).to(DEVICE, DTYPE)

        def project(name: str, rows: Tensor) -> Tensor:
            a, b = adapter[name]
            return torch.addmm(self.products[name](rows), rows @ a.T, b.T)

        def rotate(rows: Tensor) -> Tensor:
            return torch.addcmul(rows * cos, rows.roll(width // 2, -1), sin)

        state = self.table[[token for chat in chats for token in chat]].float() * config["embedding_multiplier"]
        cache = []
        for layer in range(config["num_hidden_layers"]):
            fused = project(f"{layer}.qkv", self.norm(f"layers.{layer}.input_layernorm", state))
            queries, keys, values = fused.view(len(state), -1, width).split([heads, key_heads, key_heads], 1)
            cache.append(torch.stack([rotate(keys), values]).transpose(1, 2))
            scaled = rotate(queries) * config["attention_multiplier"]
            mixed = [
                attend(asking, torch.cat([prefix[layer], own], 2) if prefix else own)
                for asking, own in zip(scaled.split(lengths), cache[layer].split(lengths, 2), strict=True)
            ]
            state = state.add(project(f"{layer}.out", torch.cat(mixed)), alpha=config["residual_multiplier"])
            normed = self.norm(f"layers.{layer}.post_attention_layernorm", state)
            gate, up = project(f"{layer}.up", normed).chunk(2, -1)
            state = state.add(project(f"{layer}.down", functional.silu(gate) * up), alpha=config["residual_multiplier"])
        return state, cache

    def narrow_output(self, tokens: set[int]) -> None:
        """Scores only these tokens and the commonest. The rest are hardly ever likely, and cost an eighth of a step."""
        self.scored = torch.tensor(sorted(tokens | set(range(COMMON_TOKENS))), device=DEVICE)
        self.output = self.table[self.scored]

    def losses(self, state: Tensor, targets: Tensor) -> Tensor:
        """The cross-entropy of each target, after the hidden state in its row."""
        scaled = self.norm("norm", state) / self.config["logits_scaling"]
        logits = functional.linear(scaled, self.output).float()
        return functional.cross_entropy(logits, torch.searchsorted(self.scored, targets), reduction="none")
