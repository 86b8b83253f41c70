"""The package under Python's own tools: `inspect`, `typing`, `pickle` and the garbage collector."""

import gc
import inspect
import pickle
import pickletools
import pydoc
import typing
import weakref
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import pytest

from shapedtypes import DYNAMIC, ShapedType, ShapeError
from shapedtypes.dialects import linalg
from shapedtypes.interpreter import UndefinedBehaviorError
from shapedtypes.ir import NamedLocation, ParseError, Value
from shapedtypes.rewrite import run_passes
from shapedtypes.syntax import parse_module
from shapedtypes.transforms import canonicalize, cse, reduce_rank
from shapedtypes.types.interning import TABLE
from tools.write_stubs import PUBLIC

STORED = Path(__file__).parent / "data" / "stored"


def exports(name):
    module = import_module(name)
    return [getattr(module, export) for export in getattr(module, "__all__", ())]


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_class_and_function_shows_its_source(module):
    for function in filter(inspect.isfunction, exports(module)):
        assert f"def {function.__name__}" in inspect.getsource(function)
    for cls in filter(inspect.isclass, exports(module)):
        assert f"class {cls.__name__}" in inspect.getsource(cls)


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_annotation_can_be_evaluated(module):
    found = [export for export in exports(module) if inspect.isclass(export) or inspect.isfunction(export)]
    for cls in filter(inspect.isclass, exports(module)):
        for name, member in inspect.getmembers_static(cls):
            function = getattr(member, "fget", None) or getattr(member, "__func__", member)
            is_written = inspect.isfunction(function) and "namedtuple_" not in str(function.__module__)
            if is_written and (name.endswith("__") or not name.startswith("_")):
                found.append(function)
    for annotated in found:
        assert not any(isinstance(hint, typing.ForwardRef) for hint in typing.get_type_hints(annotated).values())


def test_a_pickle_names_only_public_modules():
    values = pickle.loads((STORED / "values.pickle").read_bytes())
    others = DYNAMIC, NamedLocation("a"), ShapeError("a"), ParseError("b"), UndefinedBehaviorError("c")
    stored = pickle.dumps((values, others, pickle.loads((STORED / "module.pickle").read_bytes())))
    texts = {text for _, text, _ in pickletools.genops(stored) if isinstance(text, str)}
    modules = {text.partition(":")[0] for text in texts if text.startswith("shapedtypes")}
    assert modules == {"shapedtypes", "shapedtypes.ir", "shapedtypes.syntax", "shapedtypes.interpreter"}
    loaded_values, loaded_others, _ = pickle.loads(stored)
    assert loaded_values[0] == values[0]
    assert [(type(x), str(x)) for x in loaded_others] == [(type(x), str(x)) for x in others]


def test_nothing_keeps_the_types_and_attributes_of_a_module_that_was_read_and_printed():
    module = parse_module("""
    func.func @f(%t: tensor<7717x3xf32> {my.key = 7717}, %v: vector<7717x3xf32>) -> tensor<7703x3xf32> {
      %0 = tensor.extract_slice %t[7, 0] [7703, 3] [1, 1] : tensor<7717x3xf32> to tensor<7703x3xf32>
      %1 = vector.extract_strided_slice %v {offsets = [11], sizes = [7699], strides = [1]} : vector<7717x3xf32> to vector<7699x3xf32>
      return %0 : tensor<7703x3xf32>
    }""")
    assert "7703" in str(module)
    parts = [part for op in module.walk() for part in (*op.result_types, *op.properties.values())]
    references = [weakref.ref(part) for part in parts if "77" in str(part) or "7699" in str(part)]
    assert len(references) >= 6
    del module, parts
    gc.collect()
    assert [str(reference()) for reference in references if reference() is not None] == []


def test_nothing_keeps_the_types_of_a_module_that_was_rewritten():
    module = parse_module("""
    func.func @f(%x: tensor<1x1x7727x2xf32>, %w: tensor<1x3x2x4xf32>, %init: tensor<1x1x7725x4xf32>,
                 %m: memref<1x7727xf32>, %i: index, %pad: f32) -> (tensor<1x1x7725x4xf32>, vector<1x7723xf32>) {
      %y = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x1x7727x2xf32>, tensor<1x3x2x4xf32>)
          outs(%init : tensor<1x1x7725x4xf32>) -> tensor<1x1x7725x4xf32>
      %z = math.absf %y : tensor<1x1x7725x4xf32>
      %v = vector.transfer_read %m[%i, %i], %pad {in_bounds = [true, false]} : memref<1x7727xf32>, vector<1x7723xf32>
      %s = arith.addf %v, %v : vector<1x7723xf32>
      return %z, %s : tensor<1x1x7725x4xf32>, vector<1x7723xf32>
    }""")
    run_passes(module, [reduce_rank, canonicalize, cse])
    assert "conv_1d" in str(module) and "vector<7723xf32>" in str(module)
    del module
    for _ in range(3):  # a value that dies frees those inside it only for the next collection
        gc.collect()
    alive = [entry() for entry in list(TABLE.values())]
    assert [
        str(found) for found in alive if isinstance(found, ShapedType) and {7723, 7725, 7727} & {*found.shape}
    ] == []


def test_every_public_class_and_function_has_a_docstring_of_its_own():
    exports = [
        (name, getattr(module, name))
        for module in map(import_module, PUBLIC)
        for name in getattr(module, "__all__", ())
    ]
    assert [
        name for name, found in exports if (inspect.isclass(found) or inspect.isfunction(found)) and not found.__doc__
    ] == []
    assert linalg.MatvecOp.__doc__ == "`init[m] += lhs[m, k] * rhs[k]`."
    assert (
        "init[n, w, f] += image[n, w * strides[0] + W * dilations[0], c] * kernel[W, c, f]"
        in linalg.Conv1DNwcWcfOp.__doc__
    )


def test_an_op_shows_its_fields_with_their_types():
    parameters = inspect.signature(linalg.Conv1DNwcWcfOp).parameters
    assert (parameters["image"].annotation, parameters["strides"].annotation) == (Value, Sequence[int])
    assert "strides: collections.abc.Sequence[int] = (1,)" in pydoc.render_doc(linalg.Conv1DNwcWcfOp)
