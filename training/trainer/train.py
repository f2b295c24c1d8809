"""One pass over tokenised chats. Prints its progress as lines of JSON, and resumes from its checkpoint."""

import argparse
import json
import os
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

import torch
from torch import Tensor

from frozen import DEVICE, DTYPE, ON_GPU
from gradient import Group, backpropagate, batches, size_of
from granite import Adapter, Granite
from lora import new_adapter, read_adapter, write_adapter

TOKENS_A_STEP = 1500
WARM_UP_STEPS = 8
CHECKPOINT_SECONDS = 60
# Each worker's gradient is out of date by one step for every other worker.
MOST_WORKERS = 4


def flat(adapter: Adapter) -> list[Tensor]:
    return [half for pair in adapter.values() for half in pair]


def gradient_of(model: Granite, adapter: Adapter, groups: list[Group]) -> tuple[list[Tensor], float]:
    """The gradient for one step, and its mean loss."""
    loss = sum(backpropagate(model, adapter, group) for group in groups)
    weight = sum(sum(map(abs, chat["weights"])) for group in groups for chat in group["chats"])
    return [half.grad.float() / weight for half in flat(adapter) if half.grad is not None], loss / weight


def train(model: Granite, adapter: Adapter, steps: list[list[Group]], rate: float, threads: int, saved: Path) -> None:
    weights = flat(adapter)
    optimiser = torch.optim.Adam(weights, betas=(0.9, 0.98), fused=True)
    done: list[int] = []
    if saved.exists():
        checkpoint = torch.load(saved, map_location=DEVICE)
        optimiser.load_state_dict(checkpoint["optimiser"])
        done = checkpoint["done"]
        for weight, values in zip(weights, checkpoint["weights"], strict=True):
            weight.copy_(values)

    def save() -> None:
        torch.save({"optimiser": optimiser.state_dict(), "done": done, "weights": weights}, f"{saved}.part")
        os.replace(f"{saved}.part", saved)

    def snapshot() -> Adapter:
        return {
            name: (a.to(DTYPE, copy=True).requires_grad_(), b.to(DTYPE, copy=True).requires_grad_())
            for name, (a, b) in adapter.items()
        }

    # Threads that split one product wait for each other whenever a core is busy. Threads with a step each never do.
    workers = 1 if ON_GPU else min(threads, MOST_WORKERS)
    waiting = sorted(set(range(len(steps))) - set(done), reverse=True)
    running: dict[Future[tuple[list[Tensor], float]], int] = {}
    saved_at = time.monotonic()
    with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(threads // workers,)) as pool:
        while waiting or running:
            while waiting and len(running) < workers:
                step = waiting.pop()
                running[pool.submit(gradient_of, model, snapshot(), steps[step])] = step
            finished = wait(running, return_when=FIRST_COMPLETED).done.pop()
            gradients, loss = finished.result()
            done.append(running.pop(finished))
            for weight, gradient in zip(weights, gradients, strict=True):
                weight.grad = gradient
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            # The rate rises, holds, and falls almost to nothing over the second half.
            share = min(len(done) / WARM_UP_STEPS, 1, 2 * (1 - len(done) / len(steps)) + 0.03)
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.step()
            print(json.dumps({"done": len(done), "steps": len(steps), "loss": loss}), flush=True)
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                save()
                saved_at = time.monotonic()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", type=Path, required=True, help="the folder of the original weights")
    parser.add_argument("--data", type=Path, required=True, help="groups of chats, one a line")
    parser.add_argument("--start", type=Path, help="an adapter to train further")
    parser.add_argument("--keep", type=float, default=0, help="the start's share in an average with the result")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--rate", type=float, required=True)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    options = parser.parse_args()

    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = Granite(options.base)
    start = read_adapter(model, options.start) if options.start else new_adapter(model)
    adapter = {name: (a.to(DEVICE, copy=True), b.to(DEVICE, copy=True)) for name, (a, b) in start.items()}
    groups = [json.loads(line) for line in options.data.read_text().splitlines()]
    model.narrow_output({token for group in groups for chat in group["chats"] for token in chat["tokens"]})
    steps = list(batches(groups, size_of, TOKENS_A_STEP))
    train(model, adapter, steps, options.rate, options.threads, options.checkpoint)
    for trained, before in zip(flat(adapter), flat(start), strict=True):
        trained.lerp_(before.to(DEVICE), options.keep)
    write_adapter(model, adapter, options.out)


if __name__ == "__main__":
    main()
