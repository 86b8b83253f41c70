"""What release 0.1.0 stored still opens, whole."""

import pickle
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from shapedtypes import DYNAMIC, Scalable, Type, parse_attribute, parse_type
from shapedtypes.cli import run as run_command
from shapedtypes.interpreter import run
from shapedtypes.syntax import parse_file

STORED = Path(__file__).parent / "data" / "stored"


def test_pickled_types_and_attributes_are_the_values_that_their_text_gives():
    values, others = pickle.loads((STORED / "values.pickle").read_bytes())
    assert len(values) == 38
    for text, value in values.items():
        assert value is (parse_type if isinstance(value, Type) else parse_attribute)(text)
    assert others["sizes"] == (DYNAMIC, Scalable(4))
    assert others["resource"].to_array().tolist() == [1, 2]
    assert others["distinct"].value is parse_attribute("1")


def test_what_was_opaque_text_is_the_value_that_now_has_fields():
    types = pickle.loads((STORED / "opaque.pickle").read_bytes())
    assert [parse_type(text) for text in types] == list(types.values())
    quantized, bounded, sparse, misfit = types.values()
    assert quantized.element_type.scales == (0.5, 0.25) and len(sparse.encoding.levels) == 2
    assert (bounded.encoding.bounds, misfit.encoding.bounds) == ((8,), (DYNAMIC, 8))


@pytest.mark.parametrize("name", ["module.pickle", "custom.mlir", "generic.mlir"])
def test_a_stored_module_keeps_its_attributes_locations_and_weights(name):
    path = STORED / name
    module = pickle.loads(path.read_bytes()) if path.suffix == ".pickle" else parse_file(path)
    assert module.attributes["my.bits"].values == (1, 0, 0) * 40
    assert module.attributes["my.id"] is module.attributes["my.same"]
    assert [str(op.location) for op in module.walk() if op.name == "arith.addf"] == ['loc("model.py":3:4)']
    results = run(module, np.array([[1.5, -2]], ml_dtypes.bfloat16))
    assert [result.tolist() for result in results] == [[[3, -4]], [7, 9], 5]


def test_stored_results_serve_as_inputs(tmp_path):
    with np.load(STORED / "results.npz") as stored:
        np.savez(tmp_path / "in.npz", arg0=stored["out0"])
    arguments = [STORED / "generic.mlir", "--inputs", tmp_path / "in.npz", "-o", tmp_path / "out.npz"]
    assert run_command.main([*map(str, arguments)]) == 0
    with np.load(tmp_path / "out.npz") as found:
        assert found["out0"].view(ml_dtypes.bfloat16).tolist() == [[6, -8]]
