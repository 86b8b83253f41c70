"""Export a small PyTorch network as linalg to torch.mlir, with an input in x.npy and PyTorch's result in y.npy."""

from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch_mlir import fx

torch.manual_seed(0)
network = nn.Sequential(nn.Conv2d(4, 8, (1, 3)), nn.ReLU(), nn.Flatten(), nn.Linear(8 * 30, 5)).eval()
x = torch.randn(1, 4, 1, 32)
with torch.no_grad():
    module = fx.export_and_import(network, x, output_type="linalg-on-tensors")
    np.save("y.npy", network(x).numpy())
Path("torch.mlir").write_text(str(module), encoding="utf-8")
np.save("x.npy", x.numpy())
