"""Trains PyTorch's nn.Transformer on the batches of a JSON file, and prints its speed as JSON.

Once it has warmed up it prints an empty line, and waits for one, so that several can prepare at once.

usage: pytorch_trainer.py JOB DEVICE fp32|bf16|compiled
"""

import itertools
import json
import sys
import time
from pathlib import Path
from typing import Any

import torch

CPU_SECONDS, GPU_SECONDS = 15, 6


def finish(device: str) -> float:
    if device != "cpu":
        torch.cuda.synchronize(device)
    return time.perf_counter()


def peak(device: str) -> float:
    """Operations a second in a large bfloat16 product."""
    size = 256 if device == "cpu" else 8192
    matrix = torch.randn(size, size, device=device, dtype=torch.bfloat16)
    times = []
    for _ in range(10):
        start = finish(device)
        torch.mm(matrix, matrix)
        times.append(finish(device) - start)
    return float(2 * size**3 / min(times))


def speed(job: dict[str, Any], device: str, mode: str) -> float:
    """Target pieces a second. The batches are padded and on the device before the clock starts."""
    shape, dropout, is_paper = job["shape"], job["dropout"], job["is_paper"]
    (width,), (pieces, targets) = shape["width"], shape["pieces"]
    sizes = (width, *shape["heads"], *shape["layers"], *shape["feed-forward"], dropout)
    body = torch.nn.Transformer(*sizes, batch_first=True, norm_first=not is_paper, device=device)
    for layer in (*body.encoder.layers, *body.decoder.layers):
        # Termwise drops nothing inside a feed-forward block, and attention weights only in the paper's preset.
        layer.dropout = torch.nn.Identity()
        for attention in (layer.self_attn, getattr(layer, "multihead_attn", layer.self_attn)):
            attention.dropout = dropout if is_paper else 0
    # A GPU is slow at any other number of logits.
    targets += -targets % 64
    table = torch.nn.Embedding(max(pieces, targets), width, device=device)
    torch.nn.init.normal_(table.weight, std=width**-0.5)
    positions = torch.randn(1024, width, device=device)
    bias = torch.nn.Parameter(torch.zeros(targets, device=device))
    parameters = [*body.parameters(), table.weight, bias]
    optimizer = torch.optim.Adam(parameters, 1e-4, fused=True)

    def pad(side: list[list[int]]) -> Any:
        rows = [torch.tensor(ids) % (targets - 1) + 1 for ids in side]
        return torch.nn.utils.rnn.pad_sequence(rows, True).to(device)

    def embed(ids: Any) -> Any:
        return torch.nn.functional.dropout(table(ids) * width**0.5 + positions[: ids.size(1)], dropout)

    def loss_of(source: Any, target: Any) -> Any:
        masks = {"src_key_padding_mask": source == 0, "memory_key_padding_mask": source == 0}
        causal = torch.nn.Transformer.generate_square_subsequent_mask(target.size(1), device)
        with torch.autocast(torch.device(device).type, torch.bfloat16, mode != "fp32"):
            states = body(embed(source), embed(target.roll(1, 1)), tgt_mask=causal, tgt_is_causal=True, **masks)
            logits = torch.nn.functional.linear(states, table.weight[:targets], bias).flatten(0, 1)
            return torch.nn.functional.cross_entropy(logits, target.flatten(), ignore_index=0, label_smoothing=0.1)

    forward = torch.compile(loss_of, dynamic=True) if mode == "compiled" else loss_of

    def learn(source: Any, target: Any, updates: bool) -> None:
        forward(source, target).backward()
        if updates:
            torch.nn.utils.clip_grad_norm_(parameters, 5)
            optimizer.step()
            optimizer.zero_grad()

    batches = [(pad(sources), pad(outputs), sum(map(len, outputs))) for sources, outputs in job["batches"]]
    # A GPU's libraries, and the compiler, prepare for each shape.
    for source, target, _ in batches[: 1 if device == "cpu" else None]:
        learn(source, target, True)
    finish(device)
    print(flush=True)
    input()
    start, done = finish(device), 0
    for count, (source, target, size) in enumerate(itertools.cycle(batches), 1):
        learn(source, target, count % job["delay"] == 0)
        done += size
        if time.perf_counter() > start + (CPU_SECONDS if device == "cpu" else GPU_SECONDS):
            break
    return done / (finish(device) - start)


if __name__ == "__main__":
    path, device, mode = sys.argv[1:]
    print(json.dumps({"speed": speed(json.loads(Path(path).read_text()), device, mode), "peak": peak(device)}))
