"""What the neural benchmarks ask of transformers and CTranslate2. Each command is a process of its own."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any


def load(name: str) -> tuple[Any, Any, str]:
    """The model, its tokenizer, and the prompt for English to German."""
    import transformers

    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name).eval()
    tasks = getattr(model.config, "task_specific_params", None) or {}
    prompt = tasks.get("translation_en_to_de", {}).get("prefix", "")
    return model, transformers.AutoTokenizer.from_pretrained(name), prompt


def random_marian(configuration: str, folder: str) -> None:
    """A checkpoint with a real model's size and vocabulary, and random weights."""
    import torch
    import transformers

    shutil.copytree(configuration, folder, copy_function=shutil.copyfile)
    Path(folder).chmod(0o755)
    torch.manual_seed(1)
    transformers.MarianMTModel(transformers.MarianConfig.from_pretrained(folder)).save_pretrained(folder)


def compare(name: str, text: str, probe: str) -> None:
    """Prints the largest difference from Termwise's fp32 logits, and on how many lines greedy search agrees."""
    import numpy
    import torch

    model, tokenizer, prompt = load(name)
    largest, same = 0.0, 0
    for line in Path(text).read_text().splitlines():
        source = tokenizer(prompt + line, return_tensors="pt").input_ids
        with torch.no_grad():
            target = model.generate(source, num_beams=1, max_length=60, forced_eos_token_id=None)
            expected = model(input_ids=source, decoder_input_ids=target[:, :-1]).logits[0].numpy()
        ids = " ||| ".join(" ".join(map(str, side.tolist())) for side in (source[0], target[0, 1:]))
        output = subprocess.run([probe, "logits", name, "fp32"], input=ids.encode(), capture_output=True, check=True)
        logits = numpy.frombuffer(output.stdout, numpy.float32).reshape(len(expected), 2, -1)[:, 1].copy()
        largest = max(largest, float(abs(logits - expected).max()))
        logits[:, model.config.pad_token_id] = -numpy.inf
        same += logits.argmax(1).tolist() == target[0, 1:].tolist()
    print(json.dumps({"largest": largest, "same": same}))


def convert(name: str, folder: str, quantization: str = "int8") -> None:
    import ctranslate2

    ctranslate2.converters.TransformersConverter(name).convert(folder, quantization=quantization, force=True)


def cut(name: str, *texts: str) -> None:
    """Writes each text's pieces beside it, so that tokenising is not part of the peer's time."""
    _, tokenizer, prompt = load(name)
    for text in texts:
        lines = Path(text).read_text().splitlines()
        pieces = [tokenizer.convert_ids_to_tokens(tokenizer.encode(prompt + line)) for line in lines]
        Path(f"{text}.pieces").write_text(json.dumps(pieces))


def generate(name: str, text: str, device: str, batch: str) -> None:
    """As translate(), with transformers, beam 4, and batches sorted by length."""
    model, tokenizer, _ = load(name)
    model = model.to(device) if device == "cpu" else model.half().to(device)
    sources = list(map(tokenizer.convert_tokens_to_ids, json.loads(Path(f"{text}.pieces").read_text())))
    order = sorted(range(len(sources)), key=lambda i: -len(sources[i]))

    def search(chosen: list[int]) -> Any:
        inputs = tokenizer.pad({"input_ids": [sources[i] for i in chosen]}, return_tensors="pt").to(device)
        return model.generate(**inputs, num_beams=4, max_length=3 * inputs.input_ids.size(1) + 8).tolist()

    search(order[-1:])
    start = time.perf_counter()
    found = [ids for first in range(0, len(order), int(batch)) for ids in search(order[first : first + int(batch)])]
    seconds = time.perf_counter() - start
    lines = [tokenizer.decode(ids, skip_special_tokens=True) for _, ids in sorted(zip(order, found, strict=True))]
    print(json.dumps({"seconds": seconds, "lines": lines}))


def translate(folder: str, text: str, settings: str, device: str = "cpu") -> None:
    """Prints the translations and the seconds that they took, once the model was loaded."""
    # CTranslate2 imports these if it can, and they would count as its memory. PyTorch brings a GPU's libraries.
    hidden: Any = None
    if device == "cpu":
        sys.modules.update(torch=hidden, transformers=hidden)
    os.environ.pop("OMP_NUM_THREADS", None)
    import ctranslate2

    beam, batch, threads, length = json.loads(settings)
    sources = json.loads(Path(f"{text}.pieces").read_text())
    workers = 1 if batch == 1 else threads
    kind, _, index = device.partition(":")
    place = {"device": kind, "device_index": int(index or 0), "compute_type": "int8" if kind == "cpu" else "float16"}
    translator = ctranslate2.Translator(folder, **place, inter_threads=workers, intra_threads=threads // workers)
    options = {"beam_size": beam, "max_batch_size": batch}
    if length:
        options |= {"min_decoding_length": length, "max_decoding_length": length}
    translator.translate_batch(sources[:1], **options)
    start = time.perf_counter()
    results = translator.translate_batch(sources, **options)
    seconds = time.perf_counter() - start
    lines = ["".join(result.hypotheses[0]).replace("\u2581", " ").strip() for result in results]
    print(json.dumps({"seconds": seconds, "lines": lines}))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
