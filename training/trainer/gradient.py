"""The loss on a group of chats, and its gradient."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypedDict, TypeVar

import torch

from frozen import DEVICE, ON_GPU
from granite import Adapter, Granite

# Bounds the memory that one backward pass holds.
TOKENS_AT_ONCE = 8192 if ON_GPU else 384

Item = TypeVar("Item")


class Chat(TypedDict):
    tokens: list[int]
    # How much predicting each token counts: 0 for those that the model only reads, which the first always is.
    # A negative weight marks a token that must not be predicted.
    weights: list[float]


class Group(TypedDict):
    prefix: list[int]
    chats: list[Chat]


def size_of(group: Group) -> int:
    return len(group["prefix"]) + sum(len(chat["tokens"]) for chat in group["chats"])


def batches(items: Iterable[Item], size: Callable[[Item], int], least: int) -> Iterator[list[Item]]:
    """Runs of items, each just long enough for their sizes to reach `least`."""
    batch: list[Item] = []
    for item in items:
        batch.append(item)
        if sum(map(size, batch)) >= least:
            yield batch
            batch = []
    if batch:
        yield batch


def backpropagate(model: Granite, adapter: Adapter, group: Group) -> float:
    """Adds the gradient of the group's loss to `adapter`'s, and returns that loss.

    The prefix is read once. The chats gather their gradients in a copy of its cache, which then goes back through it.
    """
    _, cache = model.read(adapter, [group["prefix"]])
    shared = [layer.detach().requires_grad_() for layer in cache]
    total = 0.0
    for chats in batches(group["chats"], lambda chat: len(chat["tokens"]), TOKENS_AT_ONCE):
        state, _ = model.read(adapter, [chat["tokens"] for chat in chats], shared)
        tokens = torch.tensor([token for chat in chats for token in chat["tokens"]], device=DEVICE)
        weights = torch.tensor([float(weight) for chat in chats for weight in chat["weights"]], device=DEVICE)
        taught = weights.nonzero()[:, 0]
        losses = model.losses(state[taught - 1], tokens[taught])
        # The cross-entropy of "any token but this one".
        avoiding = -torch.log(-torch.expm1(-losses.clamp_min(1e-4)))
        loss = torch.where(weights[taught] < 0, avoiding, losses) @ weights[taught].abs()
        torch.autograd.backward(loss)
        total += loss.item()
    torch.autograd.backward(cache, [layer.grad for layer in shared])
    return total
