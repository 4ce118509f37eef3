"""Target pieces a second in training, beside PyTorch's nn.Transformer with the same shape and size of batch."""

import io
import re
import time
from random import Random
from typing import Any

from harness import EN_DE, Bench, read_lines, row
from translation import TECHDOCS

# The merges of each preset, and the updates to time. The paper's updates have eight batches.
PRESETS = {"tiny": (6000, 60), "small": (10000, 20), "paper": (30000, 1)}
BATCH = 4000
DROPOUT = 0.1
PEER_SECONDS = 15
Pair = tuple[list[int], list[int]]


def make_batches(bench: Bench, merges: int) -> list[list[Pair]]:
    """Pairs of a like length go together, so that PyTorch pads little."""
    import sentencepiece

    sides = [read_lines(bench.data / TECHDOCS / f"train.{language}") for language in ("en", "de")]
    model = io.BytesIO()
    options = {"model_type": "bpe", "vocab_size": merges, "split_digits": True, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(sides[0] + sides[1]), model_writer=model, **options)
    segmenter = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    pairs = zip(*(segmenter.encode(side, add_eos=True) for side in sides), strict=True)
    batches: list[list[Pair]] = []
    size = BATCH
    for source, target in sorted(pairs, key=lambda pair: (len(pair[1]), len(pair[0]))):
        if (size := size + len(source) + len(target)) > BATCH:
            batches.append([])
            size = len(source) + len(target)
        batches[-1].append((source, target))
    Random(1).shuffle(batches)
    return batches


def pytorch_speed(shape: dict[str, list[int]], batches: list[list[Pair]], is_paper: bool, autocast: bool) -> float:
    import torch

    torch.set_num_threads(1)
    (width,), (pieces, targets) = shape["width"], shape["pieces"]
    sizes = (width, *shape["heads"], *shape["layers"], *shape["feed-forward"], DROPOUT)
    body = torch.nn.Transformer(*sizes, batch_first=True, norm_first=not is_paper)
    for layer in (*body.encoder.layers, *body.decoder.layers):
        # Termwise drops nothing inside a feed-forward block, and attention weights only in the paper's preset.
        layer.dropout = torch.nn.Identity()
        for attention in (layer.self_attn, getattr(layer, "multihead_attn", layer.self_attn)):
            attention.dropout = DROPOUT if is_paper else 0
    table, positions = torch.nn.Embedding(pieces, width), torch.randn(1024, width)
    torch.nn.init.normal_(table.weight, std=width**-0.5)
    bias = torch.nn.Parameter(torch.zeros(targets))
    parameters = [*body.parameters(), table.weight, bias]
    optimizer = torch.optim.Adam(parameters, 1e-4, fused=True)

    def pad(side: list[list[int]]) -> Any:
        return torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) % (targets - 1) + 1 for ids in side], True)

    def embed(ids: Any) -> Any:
        return torch.nn.functional.dropout(table(ids) * width**0.5 + positions[: ids.size(1)], DROPOUT)

    def learn(batch: list[Pair], updates: bool) -> int:
        source, target = pad([pair[0] for pair in batch]), pad([pair[1] for pair in batch])
        masks = {"src_key_padding_mask": source == 0, "memory_key_padding_mask": source == 0}
        causal = torch.nn.Transformer.generate_square_subsequent_mask(target.size(1))
        with torch.autocast("cpu", torch.bfloat16, autocast):
            states = body(embed(source), embed(target.roll(1, 1)), tgt_mask=causal, tgt_is_causal=True, **masks)
            logits = torch.nn.functional.linear(states, table.weight[:targets], bias).flatten(0, 1)
            torch.nn.functional.cross_entropy(logits, target.flatten(), ignore_index=0, label_smoothing=0.1).backward()
        if updates:
            torch.nn.utils.clip_grad_norm_(parameters, 5)
            optimizer.step()
            optimizer.zero_grad()
        return sum(len(pair[1]) for pair in batch)

    learn(batches[0][:2], True)
    start, done = time.perf_counter(), 0
    for count, batch in enumerate(batches, 1):
        done += learn(batch, not is_paper or count % 8 == 0)
        if time.perf_counter() > start + PEER_SECONDS:
            break
    return done / (time.perf_counter() - start)


def training_speed(bench: Bench) -> None:
    import torch

    data = [bench.data / TECHDOCS / "train", *EN_DE, "--dev", bench.dev(TECHDOCS, 2)]
    model = bench.work / "timed"
    for preset, (merges, updates) in PRESETS.items():
        how = ["--engine", "neural", "--annotation", "BASE", "--preset", preset, "--dropout", DROPOUT]
        size = ["--updates", updates, "--batch-tokens", BATCH, "--out", model]
        what = f"training the {preset} preset, target pieces a second"
        speeds = []
        for system, options in (("Termwise", []), ("Termwise, fp32", ["--no-mixed-precision"])):
            messages = bench.termwise("train", *data, *how, *size, *options).messages
            speeds.append(int(re.findall(r"at (\d+) target pieces", messages)[0]))
            row(what, system, str(speeds[-1]))
        lines = bench.termwise("inspect", "model", "--model", model).output.splitlines()
        shape = {line.split(":")[0]: [int(number) for number in re.findall(r"\d+", line)] for line in lines}
        batches = make_batches(bench, merges)
        # Without the instructions, bfloat16 is so slow that only the smallest model can be timed.
        has_bfloat16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()
        for autocast in (False, True) if has_bfloat16 or preset == "tiny" else (False,):
            speed = pytorch_speed(shape, batches, preset == "paper", autocast)
            system = f"PyTorch, {'bf16 autocast' if autocast else 'fp32'}"
            row(what, system, f"{speed:.0f}; Termwise is {speeds[0] / speed:.2f} times as fast")
