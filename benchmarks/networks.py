"""Published networks with their trained weights, as torch-mlir exports them: `python benchmarks/networks.py NAME`.

This prints the path of the network's MLIR file, whose function is `@main`. Beside it is an `.npz` file with an input,
`arg0`, and PyTorch's output for it, `out0`. Both are made once and kept in `shapedtypes/networks` under the user's
cache folder. Making them needs `torch`, `torch-mlir` and `transformers`, and downloads the weights from Hugging Face.
"""

from __future__ import annotations

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import torch

CLASSIFIERS = {"resnet-50": "microsoft/resnet-50"}
SPEECH_ENCODERS = {"whisper-tiny-encoder": "openai/whisper-tiny"}
IMAGE = (1, 3, 224, 224)
SPECTROGRAM = (1, 80, 3000)
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "shapedtypes", "networks")


def load(name: str) -> torch.nn.Module:
    """The network in PyTorch, from an image to its logits, or from a spectrogram to its encoding."""
    import torch
    from transformers import AutoModel, AutoModelForImageClassification

    class Logits(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.classifier = AutoModelForImageClassification.from_pretrained(CLASSIFIERS[name])

        def forward(self, image: torch.Tensor) -> torch.Tensor:
            return self.classifier(image).logits

    class Encoding(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.encoder = AutoModel.from_pretrained(SPEECH_ENCODERS[name]).get_encoder()

        def forward(self, spectrogram: torch.Tensor) -> torch.Tensor:
            return self.encoder(spectrogram).last_hidden_state

    return (Logits() if name in CLASSIFIERS else Encoding()).eval().requires_grad_(False)


def exported(name: str) -> Path:
    """The network's MLIR file, which is exported if the cache does not have it."""
    path = CACHE / f"{name}.mlir"
    if not path.exists():
        _export(name, path)
    return path


def _export(name: str, path: Path) -> None:
    import torch
    from torch_mlir import fx

    network = load(name)
    shape = IMAGE if name in CLASSIFIERS else SPECTROGRAM
    given = torch.from_numpy(np.random.default_rng(0).standard_normal(shape, np.float32))
    module = fx.export_and_import(network, given, output_type="linalg-on-tensors")
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path.with_suffix(".npz"), arg0=given.numpy(), out0=network(given).numpy())
    unfinished = path.with_suffix(f".{os.getpid()}")  # so that an export that is cut short is not taken for a whole one
    unfinished.write_text(str(module), encoding="utf-8")
    unfinished.replace(path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=CLASSIFIERS | SPEECH_ENCODERS)
    print(exported(parser.parse_args().name))
