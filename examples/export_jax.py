"""Export a small JAX network as StableHLO to jax.mlir, with an input in x.npy and JAX's result for it in y.npy."""

from pathlib import Path

import jax
import numpy as np

rng = np.random.default_rng(0)
filters, weights = rng.normal(size=(1, 3, 4, 8)).astype("f"), rng.normal(size=(8, 5)).astype("f")


@jax.jit
def network(x):
    features = jax.lax.conv_general_dilated(x, filters, (1, 1), "VALID", dimension_numbers=("NHWC", "HWIO", "NHWC"))
    return jax.nn.relu(features).mean((1, 2)) @ weights


x = rng.normal(size=(1, 1, 32, 4)).astype("f")
Path("jax.mlir").write_text(network.lower(x).as_text(), encoding="utf-8")
np.save("x.npy", x)
np.save("y.npy", network(x))
