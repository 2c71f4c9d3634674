"""The peers' side of the benchmark: runs the case named on each line of input, and answers with its seconds.

Usage: peers.py FOLDER, where the folder holds work.json.
"""

import functools
import json
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModel, AutoModelForMaskedLM, AutoTokenizer

Run = Callable[[], object]
FOLDER = Path(sys.argv[1])
WORK = json.loads((FOLDER / "work.json").read_text())
BATCH = 32


@functools.cache
def distilbert() -> Any:
    return AutoModel.from_pretrained(WORK["Model"]).eval()


def fused_graph(model: Any) -> Any:
    """DistilBERT in ONNX Runtime's own fused operators, which an export reaches only if every pattern is matched."""
    nodes: list[Any] = []
    constants: list[Any] = []

    def constant(tensor: torch.Tensor) -> str:
        constants.append(numpy_helper.from_array(tensor.detach().contiguous().numpy(), f"weight{len(constants)}"))
        return constants[-1].name

    def node(kind: str, inputs: list[Any], extra: tuple[str, ...] = (), **attributes: Any) -> str:
        names = [item if isinstance(item, str) else constant(item) for item in inputs]
        output, domain = f"value{len(nodes)}", "" if kind == "MatMul" else "com.microsoft"
        nodes.append(helper.make_node(kind, names, [output, *extra], output, domain=domain, **attributes))
        return output

    def residual(x: str, skip: str, linear: Any, norm: Any) -> str:
        product = node("MatMul", [x, linear.weight.T])
        return node("SkipLayerNormalization", [product, skip, norm.weight, norm.bias, linear.bias], epsilon=1e-12)

    first = model.embeddings
    tables = [first.word_embeddings.weight, first.position_embeddings.weight, ""]
    inputs = ["ids", "", *tables, first.LayerNorm.weight, first.LayerNorm.bias, "mask"]
    x = node("EmbedLayerNormalization", inputs, ("lengths",), epsilon=1e-12)
    for layer in model.transformer.layer:
        parts = [layer.attention.q_lin, layer.attention.k_lin, layer.attention.v_lin]
        weight, bias = torch.cat([part.weight for part in parts]).T, torch.cat([part.bias for part in parts])
        attended = node("Attention", [x, weight, bias, "lengths"], num_heads=model.config.n_heads)
        x = residual(attended, x, layer.attention.out_lin, layer.sa_layer_norm)
        inner = node("BiasGelu", [node("MatMul", [x, layer.ffn.lin1.weight.T]), layer.ffn.lin1.bias])
        x = residual(inner, x, layer.ffn.lin2, layer.output_layer_norm)
    given = [helper.make_tensor_value_info(name, TensorProto.INT32, ["batch", "length"]) for name in ("ids", "mask")]
    result = helper.make_tensor_value_info(x, TensorProto.FLOAT, ["batch", "length", model.config.dim])
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "distilbert", given, [result], constants)
    return helper.make_model(graph, opset_imports=versions, ir_version=9)


@functools.cache
def onnx_int8() -> Callable[[Any, Any], Any]:
    onnx.save(fused_graph(distilbert()), FOLDER / "fp32.onnx")
    quantize_dynamic(
        FOLDER / "fp32.onnx",
        FOLDER / "int8.onnx",
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        reduce_range=True,  # or sums saturate without VNNI; it costs no speed
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = WORK["Threads"]
    options.add_session_config_entry("session.force_spinning_stop", "1")  # leave the cores to the next case
    session = onnxruntime.InferenceSession(FOLDER / "int8.onnx", options)

    def pooled(ids: Any, mask: Any) -> Any:
        (states,) = session.run(None, {"ids": ids.astype(np.int32), "mask": mask.astype(np.int32)})
        return np.einsum("btd,bt->bd", states, mask.astype(np.float32)) / mask.sum(1, keepdims=True)

    ids = np.array(WORK["Sequences"][:1])
    with torch.inference_mode():
        exact = distilbert()(torch.tensor(ids)).last_hidden_state.mean(1)
    cosine = torch.cosine_similarity(torch.tensor(pooled(ids, np.ones_like(ids))), exact).item()
    if not cosine > 0.9:
        raise ValueError(f"the ONNX graph is not DistilBERT: cosine {cosine}")
    return pooled


def onnx_encoder(batch: str) -> Run:
    pooled, ids = onnx_int8(), np.array(WORK["Sequences"])
    return lambda: [pooled(part, np.ones_like(part)) for part in np.split(ids, len(ids) // int(batch))]


def torch_encoder(precision: str, count: str) -> Run:
    if precision == "int8":
        model = torch.ao.quantization.quantize_dynamic(distilbert(), {torch.nn.Linear})
    else:
        model = AutoModel.from_pretrained(WORK["Model"], dtype=getattr(torch, precision)).eval()
    ids = torch.tensor(WORK["Sequences"][: int(count)])
    return torch.inference_mode()(lambda: [model(part).last_hidden_state.mean(1) for part in ids.split(8)])


def onnx_folder(order: str) -> Run:
    pooled, tokenizer = onnx_int8(), AutoTokenizer.from_pretrained(WORK["Model"])

    def run() -> None:
        texts = WORK["Functions"] if order == "given" else sorted(set(WORK["Functions"]), key=len)
        for start in range(0, len(texts), BATCH):
            batch = tokenizer(texts[start : start + BATCH], padding=True, truncation=True, return_tensors="np")
            pooled(batch["input_ids"], batch["attention_mask"])

    return run


def torch_training(precision: str, count: str) -> Run:
    """One step as the Go side takes it, with the head run on the hidden words alone."""
    model = AutoModelForMaskedLM.from_pretrained(FOLDER / "compact").train()
    optimiser = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)
    ids = torch.tensor(WORK["Batch"][: int(count)])

    def run() -> None:
        hidden = torch.rand(ids.shape) < 0.15
        with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bfloat16"):
            states = model.bert(ids.masked_fill(hidden, WORK["Mask"])).last_hidden_state
            loss = torch.nn.functional.cross_entropy(model.cls(states[hidden]), ids[hidden])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()

    return run


@functools.cache
def prepared(case: str) -> Run:
    name, *arguments = case.split()
    return globals()[name](*arguments)


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # the quantiser advises a fusion that is already done
    torch.set_num_threads(WORK["Threads"])
    for line in sys.stdin:
        timed = prepared(line)
        start = time.perf_counter()
        timed()
        print(time.perf_counter() - start, flush=True)
