"""Tiny checkpoints, made and saved by transformers."""

import json

import sentencepiece
import torch
import transformers

PIECES = 300


def train_segmenter(path, lines, **options):
    with path.open("wb") as file:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=file,
            vocab_size=PIECES,
            model_type="bpe",
            character_coverage=1,
            minloglevel=2,
            num_threads=1,
            **options,
        )
    segmenter = sentencepiece.SentencePieceProcessor(str(path))
    return [segmenter.id_to_piece(i) for i in range(3, PIECES)]


def write_vocabulary(path, pieces):
    ids = {piece: i for i, piece in enumerate(dict.fromkeys(["</s>", "<unk>", *pieces, "<pad>"]))}
    path.write_text(json.dumps(ids))
    return len(ids)


def marian(folder, pairs, separate=False, tokens=(), languages=("en", "de"), **settings):
    """Writes the tokenizer's files, and returns a model with random weights that is not yet saved."""
    folder.mkdir()
    extra = ["X1 Y2 Z3 [4] %s {5} 6.7 8,9 0"]
    source = train_segmenter(folder / "source.spm", [pair[0] for pair in pairs] + extra)
    target = train_segmenter(folder / "target.spm", [pair[1] for pair in pairs] + extra)
    size = write_vocabulary(folder / "vocab.json", [*source, *tokens, *([] if separate else target)])
    target_size = write_vocabulary(folder / "target_vocab.json", target[:-7]) if separate else size
    tokenizer = {"source_lang": languages[0], "target_lang": languages[1], "separate_vocabs": separate}
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    width, heads = settings.pop("width", 64), settings.pop("heads", 4)
    config = transformers.MarianConfig(
        **{
            "vocab_size": size,
            "decoder_vocab_size": target_size,
            "share_encoder_decoder_embeddings": not separate,
            "d_model": width,
            "encoder_attention_heads": heads,
            "decoder_attention_heads": heads,
            "encoder_layers": 2,
            "decoder_layers": 2,
            "encoder_ffn_dim": 100,
            "decoder_ffn_dim": 130,
            "activation_function": "swish",
            "scale_embedding": True,
            "dropout": 0.0,
            "init_std": 0.08,
            "pad_token_id": target_size - 1,
            "decoder_start_token_id": target_size - 1,
            "eos_token_id": 0,
            "forced_eos_token_id": None,
            "max_position_embeddings": 512,
        }
        | settings
    )
    torch.manual_seed(1)
    return transformers.MarianMTModel(config).eval()


def t5(folder, pairs):
    folder.mkdir()
    train_segmenter(
        folder / "spiece.model", [side for pair in pairs for side in pair], pad_id=0, eos_id=1, unk_id=2, bos_id=-1
    )
    config = transformers.T5Config(
        vocab_size=PIECES + 8,
        d_model=48,
        d_kv=8,
        d_ff=70,
        num_layers=2,
        num_heads=6,
        decoder_start_token_id=0,
        relative_attention_max_distance=24,
        task_specific_params={
            "translation_en_to_de": {"prefix": "German "},
            "translation_en_to_fr": {"prefix": "French "},
        },
    )
    torch.manual_seed(1)
    return transformers.T5ForConditionalGeneration(config).eval()


def disturb(model):
    """Biases start at 0 and gains at 1, which would hide a runtime that ignored them."""
    for name, tensor in model.state_dict().items():
        if tensor.dim() == 1 or name == "final_logits_bias":
            tensor += 0.2 * torch.randn_like(tensor)
    return model


def teach(model, folder, pairs, updates):
    tokenizer = transformers.MarianTokenizer.from_pretrained(folder)
    torch.set_num_threads(1)
    optimizer = torch.optim.Adam(model.train().parameters(), 4e-3, betas=(0.9, 0.98))
    for update in range(updates):
        chosen = [pairs[i] for i in torch.randint(len(pairs), (24,))]
        batch = tokenizer([s for s, _ in chosen], text_target=[t for _, t in chosen], padding=True, return_tensors="pt")
        batch["labels"][batch["labels"] == tokenizer.pad_token_id] = -100
        optimizer.param_groups[0]["lr"] = 4e-3 * min((update + 1) / 40, 2 * (1 - update / updates), 1)
        model(**batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    return model.eval()
