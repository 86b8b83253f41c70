"""Random pipelines, as flags of `shapedtypes-opt`. To add a pass, add a row."""

from __future__ import annotations

from random import Random

PASSES: dict[str, tuple[int, list[str]]] = {
    # name: (weight, settings of its options)
    "canonicalize": (4, []),
    "cse": (2, []),
    "flatten-groups": (1, []),
    "inline": (3, ["max-ops=20"]),
    "linalg-downscale-conv": (2, ["tile=true"]),
    "linalg-fold-unit-extent-dims": (3, []),
    "linalg-rank-reduce-contractions": (1, []),
    "reduce-rank": (7, []),
    "remove-dead-ops": (1, []),
    "unroll-loops": (2, ["max-ops=40"]),
    "vector-drop-leading-unit-dims": (3, []),
    "vector-drop-transfer-unit-dims": (3, []),
    "vector-drop-unit-dims": (2, []),
    "vector-flatten-transfers": (3, ["target-bitwidth=128", "target-bitwidth=64"]),
    "vector-lower-contract": (2, ["strategy=outerproduct"]),
    # Vectors of 2 or 4 lanes and few registers give even these small programs several tiles, and tails.
    "vectorize-convs": (4, [f"vector-bits={bits},registers={count}" for bits in (64, 128) for count in (4, 8)]),
}


def random_pipeline(random: Random) -> tuple[str, ...]:
    names = random.choices(list(PASSES), [weight for weight, _ in PASSES.values()], k=random.randint(2, 6))
    return tuple(random.choice([f"--{name}", *[f"--{name}={option}" for option in PASSES[name][1]]]) for name in names)
