"""Each builder against plain lists, and memref views against the strides that NumPy really has."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from shapedtypes import MemRefType, RankedTensorType, VectorType, collapse_type, expand_type, f32, subview_type
from shapedtypes import strategies as sts

has_dims = precondition(lambda self: self.shape)


class BuilderModel(RuleBasedStateMachine):
    @initialize(data=st.data())
    def start(self, data):
        source = data.draw(self.types)
        self.source, self.builder = source, source.builder()
        self.shape, self.element = list(source.shape), source.element_type
        self.history = [(source.builder(), source, source.shape)]

    def position(self, data, extra=0):
        return data.draw(st.integers(-len(self.shape) - extra, len(self.shape) + extra - 1))

    def sizes(self, **bounds):
        return sts.shapes(min_size=1, dynamic=self.kind is not VectorType, scalable=self.kind is VectorType, **bounds)

    @has_dims
    @rule(data=st.data())
    def drop_dim(self, data):
        position = self.position(data)
        self.builder.drop_dim(position)
        del self.shape[position]

    @has_dims
    @rule(data=st.data())
    def drop_dims(self, data):
        positions = data.draw(st.lists(st.sampled_from(range(len(self.shape))), unique=True))
        self.builder.drop_dims(*positions)
        self.shape = [size for n, size in enumerate(self.shape) if n not in positions]

    @rule()
    def drop_unit_dims(self):
        self.builder.drop_unit_dims()
        self.shape = [size for size in self.shape if size != 1]

    @has_dims
    @rule(data=st.data())
    def set_dim(self, data):
        position, (size,) = self.position(data), data.draw(self.sizes(min_rank=1, max_rank=1))
        self.forget_layout().set_dim(position, size)
        self.shape[position] = size

    @rule(data=st.data())
    def insert_dim(self, data):
        position, (size,) = self.position(data, 1), data.draw(self.sizes(min_rank=1, max_rank=1))
        self.forget_layout().insert_dim(position, size=size)
        self.shape.insert(position % (len(self.shape) + 1), size)

    @rule(data=st.data())
    def set_shape(self, data):
        self.shape = list(data.draw(self.sizes()))
        self.forget_layout().set_shape(self.shape)

    @rule(data=st.data())
    def permute(self, data):
        order = data.draw(st.permutations(range(len(self.shape))))
        self.builder.permute(order)
        self.shape = [self.shape[dim] for dim in order]

    @rule(element=sts.element_types(complex_numbers=False))
    def set_element_type(self, element):
        self.builder.set_element_type(element)
        self.element = element

    @rule()
    def branch(self):
        self.history.append((self.builder, self.builder.build(), tuple(self.shape)))
        self.builder = self.builder.copy()

    def forget_layout(self):
        return self.builder.set_layout(None) if self.kind is MemRefType else self.builder

    @invariant()
    def agrees_with_the_model(self):
        built = self.builder.build()
        assert (type(built), list(built.shape), built.element_type) == (self.kind, self.shape, self.element)
        for kept in "encoding", "memory_space":
            assert getattr(built, kept, None) is getattr(self.source, kept, None)
        for builder, earlier, shape in self.history:
            assert builder.build() is earlier and earlier.shape == shape


def model(kind, types):
    case = type(f"{kind.__name__}Model", (BuilderModel,), {"kind": kind, "types": types}).TestCase
    case.settings = settings(max_examples=25, stateful_step_count=15)
    return case


TestTensorBuilder = model(RankedTensorType, sts.ranked_tensor_types())
TestVectorBuilder = model(VectorType, sts.vector_types())
TestMemRefBuilder = model(MemRefType, sts.memref_types(affine_layouts=False))  # a tile refuses some drops

static_buffers = sts.memref_types(
    min_rank=1, min_size=1, max_size=4, element_type=f32, dynamic=False, affine_layouts=False
)


def array_of(type):
    """An array with the type's layout, in which each element is its own address."""
    memory = np.arange(type.offset + sum((n - 1) * s for n, s in zip(type.shape, type.strides, strict=True)) + 1)
    return np.lib.stride_tricks.as_strided(
        memory[type.offset :], type.shape, [s * memory.itemsize for s in type.strides]
    )


def assert_describes(type, view):
    assert (type.shape, type.offset) == (view.shape, view.flat[0])
    assert type.strides == tuple(stride // view.itemsize for stride in view.strides)


@given(static_buffers, st.data())
def test_dropping_and_permuting_give_numpys_strides(source, data):
    builder, view = source.builder(), array_of(source)
    while view.ndim and data.draw(st.booleans()):
        order, dim = data.draw(st.permutations(range(view.ndim))), data.draw(st.integers(0, view.ndim - 1))
        builder.permute(order).drop_dim(dim)
        view = view.transpose(order)[(slice(None),) * dim + (0, ...)]
    assert_describes(builder.build(), view)


@given(static_buffers, st.data())
def test_a_subview_has_numpys_strides_and_offset(source, data):
    offsets = [data.draw(st.integers(0, size - 1)) for size in source.shape]
    steps = [data.draw(st.integers(1, 3)) for _ in source.shape]
    view = array_of(source)[tuple(slice(start, None, step) for start, step in zip(offsets, steps, strict=True))]
    drop = tuple(dim for dim, size in enumerate(view.shape) if size == 1 and data.draw(st.booleans()))
    assert_describes(subview_type(source, offsets, view.shape, steps, drop=drop), view.squeeze(drop))


@given(static_buffers, st.data())
def test_collapsing_and_expanding_a_buffer_keep_every_address(source, data):
    groups = data.draw(sts.reassociations(source))
    collapsed = collapse_type(source, groups)
    addresses = array_of(source).ravel().tolist()
    assert array_of(collapsed).ravel().tolist() == addresses
    assert array_of(expand_type(collapsed, groups, source.shape)).ravel().tolist() == addresses


@given(static_buffers)
def test_contiguous_trailing_dims_are_those_that_numpy_finds_contiguous(source):
    array = array_of(source)
    counts = [n for n in range(source.rank + 1) if array[(0,) * (source.rank - n) + (...,)].flags.c_contiguous]
    assert source.contiguous_trailing_dims == max(counts)
