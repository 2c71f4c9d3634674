"""Computes with transformers and PyTorch what the Go tests then compare.

Usage: reference.py TASK FOLDER... Each folder holds request.json, and receives the answers.
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch.nn import functional
from transformers import AutoModelForMaskedLM, AutoTokenizer

Request = dict[str, Any]
IGNORED = -100


def padded(rows: list[list[int]], filler: int) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])


def inputs(model: Any, rows: list[list[int]]) -> dict[str, torch.Tensor]:
    return {
        "input_ids": padded(rows, model.config.pad_token_id),
        "attention_mask": padded([[1] * len(row) for row in rows], 0),
    }


def masked_loss(model: Any, batch: list[Request]) -> torch.Tensor:
    arguments = inputs(model, [item["IDs"] for item in batch])
    labels = torch.full_like(arguments["input_ids"], IGNORED)
    for row, item in enumerate(batch):
        for at, answer in zip(item["Positions"] or [], item["Answers"] or [], strict=True):
            labels[row, at] = answer
    return model(**arguments, labels=labels).loss


def train(model: Any, batch: list[Request], settings: Request) -> None:
    groups = [
        {"params": [w for w in model.parameters() if w.ndim > 1], "weight_decay": settings["WeightDecay"]},
        {"params": [w for w in model.parameters() if w.ndim == 1], "weight_decay": 0.0},
    ]
    optimiser = torch.optim.AdamW(groups, lr=settings["Rate"], eps=settings["Epsilon"])
    steps, warmup = settings["Steps"], settings["Warmup"]
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: (step + 1) / warmup if step < warmup else (steps - step) / (steps - warmup)
    )
    for _ in range(steps):
        optimiser.zero_grad()
        masked_loss(model, batch).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), settings["Clip"])
        optimiser.step()
        schedule.step()


def encoder(request: Request, folder: Path) -> None:
    """Writes token ids, hidden states and a loss, and as a model either its gradient or its trained weights."""
    tokenizer = AutoTokenizer.from_pretrained(request["Model"])
    (folder / "ids.json").write_text(json.dumps(tokenizer(request["Texts"], verbose=False)["input_ids"]))
    if not request["Sequences"]:
        return
    model, loading = AutoModelForMaskedLM.from_pretrained(request["Model"], output_loading_info=True)
    if loading["missing_keys"] and request["Masked"]:
        raise ValueError(f"weights are missing: {loading['missing_keys']}")
    model.eval()
    with torch.no_grad():
        states = [model.base_model(**inputs(model, [ids])).last_hidden_state[0] for ids in request["Sequences"]]
    answers = {"hidden": torch.cat(states)}
    if request["Masked"]:
        loss = masked_loss(model, request["Masked"])
        answers["loss"] = loss.detach().reshape(1)
        if request["Training"]:
            train(model, request["Masked"], request["Training"])
        else:
            loss.backward()
            for weight in model.parameters():
                weight.data = weight.grad
        model.save_pretrained(folder / "model")
        tokenizer.save_pretrained(folder / "model")
    save_file(answers, folder / "answers.safetensors")


def classifier(request: Request, folder: Path) -> None:
    """Writes the loss and the gradients of a BiLSTM with a linear head, for each summary and loss."""
    given = load_file(folder / "given.safetensors")
    x, labels = given.pop("x").requires_grad_(), given.pop("labels")
    units = given["lstm.weight_hh_l0"].shape[1]
    layers = torch.nn.ModuleDict(
        {
            "lstm": torch.nn.LSTM(x.shape[1], units, bidirectional=True),
            "head": torch.nn.Linear(2 * units, labels.shape[1]),
        }
    )
    layers.load_state_dict(given)
    states, (final, _) = layers["lstm"](torch.nn.utils.rnn.pack_sequence(x.split(request["Lengths"]), False))
    sequences = torch.nn.utils.rnn.unpack_sequence(states)
    summaries = {
        "final": torch.cat(list(final), dim=1),
        "mean": torch.stack([rows.mean(0) for rows in sequences]),
        "cls": torch.stack([rows[0] for rows in sequences]),
        "max": torch.stack([rows.amax(0) for rows in sequences]),
    }
    weights = {"x": x, **dict(layers.named_parameters())}
    answers = {}
    for summary, vectors in summaries.items():
        logits = layers["head"](vectors)
        entropy = functional.binary_cross_entropy_with_logits(logits, labels, reduction="none")
        right = torch.where(labels == 1, logits.sigmoid(), 1 - logits.sigmoid())
        losses = {
            "binary": entropy.mean(),
            "focal": (torch.where(labels == 1, 0.25, 0.75) * (1 - right) ** 2 * entropy).mean(),
            "softmax": functional.cross_entropy(logits, torch.tensor(request["Classes"])),
        }
        for name, loss in losses.items():
            answers[f"{summary}/{name}/loss"] = loss.detach().reshape(1)
            gradients = torch.autograd.grad(loss, list(weights.values()), retain_graph=True)
            for weight, gradient in zip(weights, gradients, strict=True):
                answers[f"{summary}/{name}/{weight}"] = gradient.contiguous().clone()
    save_file(answers, folder / "answers.safetensors")


if __name__ == "__main__":
    task = {"encoder": encoder, "classifier": classifier}[sys.argv[1]]
    for place in map(Path, sys.argv[2:]):
        task(json.loads((place / "request.json").read_text()), place)
