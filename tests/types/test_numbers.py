"""What passes for a number, from Python and from NumPy."""

import numpy as np
import pytest

from shapedtypes import (
    AffineConstant,
    AffineDim,
    ComplexType,
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceAttr,
    IntegerAttr,
    IntegerType,
    InvalidTypeError,
    MemRefType,
    RankedTensorType,
    Scalable,
    StridedLayout,
    VectorType,
    f32,
    i1,
    i8,
    i32,
    to_attribute,
)
from shapedtypes.ir import ParseError
from shapedtypes.ir.schema import split_indices
from shapedtypes.syntax import parse_module

ROW = RankedTensorType([1, 1], f32)
TAKES_AN_INTEGER = [
    lambda n: RankedTensorType([n], f32),
    lambda n: MemRefType([n], f32),
    lambda n: VectorType([n], f32),
    lambda n: StridedLayout([n]),
    lambda n: StridedLayout([1], n),
    lambda n: ROW.builder().drop_dim(n).build(),
    lambda n: ROW.builder().set_dim(0, n).build(),
    lambda n: ROW.builder().permute(n, 0).build(),
    lambda n: AffineDim(0) + n,
    lambda n: split_indices([n]),
    *(Scalable, IntegerType, IntegerAttr, AffineDim, AffineConstant),
]


@pytest.mark.parametrize("make", TAKES_AN_INTEGER)
@pytest.mark.parametrize("given", [np.True_, np.ma.array(1, mask=True)], ids=["bool", "masked"])
def test_a_numpy_bool_or_a_masked_number_is_no_integer(make, given):
    kept = make(np.int64(1))  # so that a lookup by equality would find it
    with pytest.raises((InvalidTypeError, TypeError)):
        make(given)
    assert kept == make(1)


def test_a_numpy_bool_is_a_bit():
    assert to_attribute(np.True_) is IntegerAttr(np.True_, i1) is IntegerAttr(True, i1)
    assert DenseElementsAttr(np.array([True, False]), RankedTensorType([2], i1)).values == (1, 0)


@pytest.mark.parametrize(("dtype", "element"), [("f4", f32), ("i4", i32), ("?", i1), ("c8", ComplexType(f32))])
def test_masked_elements_are_refused(dtype, element):
    array = np.ma.array([1, 0], dtype, mask=[False, True])
    with pytest.raises(InvalidTypeError, match=r"masked elements.*filled"):
        DenseElementsAttr.from_array(array)
    with pytest.raises(InvalidTypeError, match="masked"):
        DenseElementsAttr(array, RankedTensorType([2], element))
    with pytest.raises(InvalidTypeError, match="masked"):
        DenseArrayAttr(array, element)
    assert DenseElementsAttr.from_array(array[:1]).values == (1,)


def test_an_alignment_is_a_power_of_two():
    type = RankedTensorType([1], i8)
    with pytest.raises(InvalidTypeError, match="power of 2, not 3"):
        DenseResourceAttr("r", type, b"a", 3)
    assert DenseResourceAttr("r", type, b"a", 0).alignment == 1
    with pytest.raises(ParseError, match="power of 2"):
        parse_module('{-# dialect_resources: { builtin: { r: "0x0300000001" } } #-}')
