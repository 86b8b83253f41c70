"""Random chains of the vector ops that work in registers, where rules and folds meet each other."""

from shapedtypes import VectorType, i1, i32, index
from shapedtypes.dialects import arith, scf, vector
from shapedtypes.strategies.programs import function_program

SIZES = [1, 1, 2, 3]


def fresh(b, rng, shape):
    """A constant whose lanes all differ, or a scalar for no shape."""
    if not shape:
        return arith.constant(b, rng.randrange(100), i32)
    flat = VectorType([VectorType(shape, i32).element_count], i32)
    lanes = [arith.constant(b, rng.randrange(100), i32) for _ in range(flat.shape[0])]
    return reshaped(b, b.add(vector.FromElementsOp(lanes, flat)).result, shape)


def reshaped(b, value, shape):
    return b.add(vector.ShapeCastOp(value, VectorType(shape, i32))).result


def mask_for(b, rng, shape, bound):
    """Some bounds are an argument of the function."""
    bounds = [bound if rng.random() < 0.2 else arith.constant(b, rng.randint(1, size)) for size in shape]
    return b.add(vector.CreateMaskOp(bounds, VectorType(shape, i1))).result


def as_vector(b, value):
    is_vector = isinstance(value.type, VectorType)
    return value if is_vector else b.add(vector.BroadcastOp(value, VectorType([1, 1], i32))).result


def select(b, rng, v, shape, bound):
    return b.add(arith.SelectOp(mask_for(b, rng, shape, bound), v, fresh(b, rng, shape))).result


def subtract(b, rng, v, shape, bound):
    return b.add(arith.SubIOp(v, fresh(b, rng, shape))).result


def transpose(b, rng, v, shape, bound):
    return b.add(vector.TransposeOp(v, rng.sample(range(len(shape)), len(shape)))).result


def add_unit_dim(b, rng, v, shape, bound):
    return reshaped(b, v, v.type.builder().insert_dim(rng.randint(0, len(shape))).build().shape)


def broadcast(b, rng, v, shape, bound):
    wide = [rng.choice(SIZES) if size == 1 else size for size in [1] * (len(shape) < 4) + shape]
    return b.add(vector.BroadcastOp(v, VectorType(wide, i32))).result


def extract(b, rng, v, shape, bound):
    position = [rng.randrange(size) for size in shape[: rng.randint(0, len(shape))]]
    return as_vector(b, b.add(vector.ExtractOp(v, position)).result)


def insert(b, rng, v, shape, bound):
    position = [rng.randrange(size) for size in shape[: rng.randint(1, len(shape))]]
    return b.add(vector.InsertOp(fresh(b, rng, shape[len(position) :]), v, position)).result


def extract_slice(b, rng, v, shape, bound):
    sizes = [rng.randint(1, size) for size in shape[: rng.randint(1, len(shape))]]
    offsets = [rng.randint(0, whole - size) for whole, size in zip(shape, sizes, strict=False)]
    return b.add(vector.ExtractStridedSliceOp(v, offsets, sizes, [1] * len(sizes))).result


def insert_slice(b, rng, v, shape, bound):
    lead = rng.randrange(len(shape))
    sizes = [1] * lead + [rng.randint(1, size) for size in shape[lead:]]
    offsets = [rng.randint(0, whole - size) for whole, size in zip(shape, sizes, strict=True)]
    return b.add(vector.InsertStridedSliceOp(fresh(b, rng, sizes[lead:]), v, offsets, [1] * len(sizes[lead:]))).result


def reduce(b, rng, v, shape, bound):
    dims = sorted(rng.sample(range(len(shape)), rng.randint(1, len(shape))))
    acc = fresh(b, rng, v.type.builder().drop_dims(*dims).build().shape)
    mask = mask_for(b, rng, shape, bound) if rng.random() < 0.5 else None
    return as_vector(b, vector.add_masked(b, vector.MultiDimReductionOp("add", v, acc, dims), mask).results[0])


def loop(b, rng, v, shape, bound):
    def body(block, _, carried):
        return [rng.choice([subtract, insert, select, loop])(block, rng, carried[1], shape, bound), carried[0]]

    return scf.for_loop(b, 0, 3, 1, [v, fresh(b, rng, shape)], body)[0]


STEPS = (
    *(select, subtract, transpose, add_unit_dim, broadcast, extract, insert),
    *(extract_slice, insert_slice, reduce, loop),
)


def chain(rng):
    def body(b, value, bound):
        for step in rng.choices(STEPS, k=rng.randint(1, 5)):
            value = step(b, rng, value, list(value.type.shape), bound)
        return [value]

    return function_program([VectorType(rng.choices(SIZES, k=rng.randint(1, 4)), i32), index], body)
