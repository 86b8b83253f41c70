"""The valid forms that MLIR 22 compiles to other values, or cannot compile. No pass makes one out of a sound op.

`tests/dialects/test_mislowered.py` shows each fault in MLIR. When a test there fails, its rule can go.
`transforms/_mending.py` has the forms that are made instead.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from ..ir import ISOLATED, Effect, Operation, UnregisteredOp, Value
from ..ir.caching import remembered
from ..ir.nesting import is_inside
from ..types.dense import DenseElementsAttr, base_shape
from ..types.dims import DYNAMIC, Dim, VectorDim
from ..types.drops import Drop
from ..types.errors import InvalidTypeError, ShapeError
from ..types.interning import Type
from ..types.layouts import StridedLayout
from ..types.scalars import FloatType, IntegerType, index
from ..types.shaped import MemRefType, RankedTensorType, VectorType, element_type_of
from ..types.sparse import SparseEncoding
from ..types.views import collapse_type, expand_type, subview_type
from ._casts import Cast, Conversion, uncast
from ._operands import folded_int
from ._reshapes import Collapse, Expand
from ._sizes import DimQuery, KnowsSizes, ranked, resolved, static, trace_size
from ._slices import Extraction, Slice, Window, dims_dropped_by_strides, size_dropped_dims
from ._storage import storage_of
from .arith import CeilDivSIOp, DivSIOp, FloorDivSIOp, MaxSIOp, MinSIOp, RemSIOp, ShRSIOp

if TYPE_CHECKING:  # the vector dialect asks this module, and a program without vectors never loads it
    from .vector import TransferOp

_FURTHEST_TRACE = 64  # so that a question costs the same at the end of a long chain as at its start
_ROUNDING_CASTS = "quant.qcast", "quant.dcast"
_VIEW = Extraction | Collapse | Expand | Cast
SIGNED = DivSIOp | RemSIOp | CeilDivSIOp | FloorDivSIOp | ShRSIOp | MinSIOp | MaxSIOp


class Fault(Enum):
    """What MLIR does wrong. Each value ends the sentence "MLIR would ..."."""

    AMBIGUOUS_SLICE = "take a slice to drop other dims than it does"
    BACKWARD_SLICE = "work out the places of elements as if no stride were negative"
    MISJUDGED_BRANCH = "leave out the cast that gives the arms of a branch one layout"
    INIT_OVERWRITTEN = "write in place over a tensor that it has lost track of, though that is needed again"
    ONE_LANE_SIGN = "compute with a constant as if the numbers had no sign"
    STRIDED_ELEMENT = "not lower a transfer of one element of a buffer whose last stride is not 1"
    INSERT_INTO_READ = "crash, since it takes an insert that is the only user of a read to insert that read"
    MASK_OUT_OF_ORDER = "apply the mask along the wrong dims, since the map skips a dim of the base"
    PART_LOOKS_WHOLE = "take a write to a part of a tensor to overwrite all of it"
    MASKED_LOOKS_WHOLE = "take a masked write to overwrite all of the tensor"
    READ_SKIPS_MASK = "hand an earlier write's vector to a read, and ignore the 'vector.mask' around that"
    READ_SKIPS_WRITE = "hand an earlier write's vector to a read, past a write that overlaps it"
    COPY_SKIPS_MASK = "take a read and a write for a copy of the whole tensor, and ignore their masks"
    SKIPS_QUANTIZATION = "take a quantization and a dequantization to undo each other, and leave both out"
    PACKED_ROW = "move a row as packed bits, where a buffer pads each element"
    PACKED_IF_COPIED = "move a row as packed bits if it copies the strided tensor, and not otherwise"


# Layouts


def _buffers(value: Value, seen: set[Value], *, open_arguments: bool = False) -> set[MemRefType]:
    """The shapes and layouts that a value may have once it is bufferized, with `index` for its elements.

    A tensor may be a new buffer, a view that its producer makes, or the buffer of an operand that is updated in place.
    The arguments of functions are taken to be contiguous. With `open_arguments`, they may also have any layout, as they
    do by default in MLIR.
    """
    whole, op = ranked(value), value.producer
    if isinstance(whole, MemRefType):
        known = uncast(value).expect(MemRefType).type
        return {MemRefType(known.shape, index, layout=known.layout)}
    found: set[MemRefType] = {MemRefType(whole.shape, index)}
    if value in seen or len(seen) > _FURTHEST_TRACE:
        return found
    seen.add(value)
    if not isinstance(op, _VIEW):
        found = found.union(*[_buffers(old, seen, open_arguments=open_arguments) for old in _updated_in_place(value)])
        is_mixed = len(found) > 1 and (op is None or bool(op.regions))  # where different layouts meet, none is known
        if is_mixed or _is_new_in_later_arm(value) or (open_arguments and _is_argument(value)):
            found.add(MemRefType(whole.shape, index, StridedLayout([DYNAMIC] * whole.rank, DYNAMIC)))
        return found
    is_tensor = isinstance(op.source.type, RankedTensorType)
    for source in _buffers(op.source, seen, open_arguments=open_arguments) if is_tensor else ():
        with suppress(ShapeError, InvalidTypeError):  # where there is no such view, it makes a copy
            found.add(_view(op, source, whole.shape))
    return found


def _is_argument(value: Value) -> bool:
    owner = value.block.parent if value.producer is None and value.block else None
    return owner is not None and ISOLATED in owner.traits


def _view(op: Extraction | Collapse | Expand | Cast, source: MemRefType, shape: Sequence[Dim]) -> MemRefType:
    if isinstance(op, Extraction):
        return subview_type(source, *map(static, op.window), drop=op.dropped_dims)
    if isinstance(op, Collapse):
        return collapse_type(source, op.reassociation)
    if isinstance(op, Expand):
        return expand_type(source, op.reassociation, shape)
    return MemRefType(shape, index, layout=source.layout and StridedLayout(source.strides, source.offset))


def _updated_in_place(value: Value) -> list[Value]:
    """The values of its type that its op takes, or that the regions of that op yield."""
    owner = value.producer or (value.block and value.block.parent)
    if owner is None:
        return []
    ends = [block.last for region in owner.regions for block in region.blocks if value.producer]
    return [given for op in (owner, *ends) if op for given in op.operands if given.type is value.type]


def _is_new_in_later_arm(value: Value) -> bool:
    """Whether it is a result of a branch, and an arm other than the first makes a new tensor for it.

    MLIR settles the layouts of the results at the end of the first arm, and takes such a tensor to have any.
    """
    branch = value.producer
    later = [block for region in branch.regions[1:] for block in region.blocks] if branch else []
    links = [given for arm in later if arm.last for given in arm.last.operands if given.type is value.type]
    for _ in range(_FURTHEST_TRACE):
        earlier = [storage_of(link) for link in links if link.producer and link.block in later]
        if not earlier or None in earlier:
            break
        links = list(filter(None, earlier))
    return bool(earlier)


def _may_have_gaps_in_rows(base: Value) -> bool:
    return any(not each.is_strided or each.strides[-1:] not in ((), (1,)) for each in _buffers(base, set()))


def expansion_faults(op: Expand) -> list[Fault]:
    """What MLIR would do wrong with the expansion of a tensor of rank 0, inside a branch.

    Until it has bufferized that arm, it may expect strides of 1 and a dynamic offset, where a new buffer will be. An
    earlier arm that yields just such a view then gets no cast.
    """
    if not isinstance(op.source.type, RankedTensorType) or op.source.type.rank:
        return []
    around = op.parent
    while around is not None:
        arms = [block for region in around.regions for block in region.blocks if not block.arguments]
        yielded = [value for arm in arms if len(arms) > 1 and arm.last for value in arm.last.operands]
        if any(map(_may_be_row_at_any_offset, yielded)):
            return [Fault.MISJUDGED_BRANCH]
        around = around.parent
    return []


def _may_be_row_at_any_offset(value: Value) -> bool:
    views = _buffers(value, set()) if isinstance(value.type, RankedTensorType) else ()
    return any(view.is_strided and view.offset is DYNAMIC and set(view.strides) == {1} for view in views)


# Tensors that bufferization loses track of

_UPDATES = "linalg.", "tensor.insert", "vector.transfer_write", "scf.for", "scf.while"
_SWITCH = "scf.index_switch"


def _switches_that_yield(tensor: Value) -> set[Operation]:
    ends = [user for view in _reached(tensor, _views) for user in view.users if user.name == "scf.yield"]
    return {end.parent for end in ends if end.parent and end.parent.name == _SWITCH}


class Overwrites:
    """Finds the inits that bufferization would update in place, though they may be needed again.

    One tensor may be the init of thousands of ops, so it remembers what the users of each do.
    """

    def __init__(self) -> None:
        self._takers = cache(_switches_that_yield)
        self._is_read_again = cache(_is_read_again)

    def inits(self, op: Operation) -> list[Value]:
        inits = filter(None, map(storage_of, op.results)) if op.name.startswith(_UPDATES) else ()
        tensors = [init for init in inits if isinstance(init.type, RankedTensorType)]
        return [init for init in tensors if self._is_needed_argument(init, op) or self._is_shared_by_switch(init, op)]

    def _is_needed_argument(self, init: Value, writer: Operation) -> bool:
        """Bufferization looks for the writes to the argument of a block only in that block."""
        for _ in range(_FURTHEST_TRACE):
            if isinstance(init.producer, _VIEW):
                init = init.producer.source
        home, holder = init.block, _holder_beside(init, writer)
        if init.producer or holder is None or holder.block is home:
            return False
        may_repeat = holder is not writer
        return may_repeat or self._is_read_again(init)

    def _is_shared_by_switch(self, init: Value, writer: Operation) -> bool:
        """Whether a switch hands a tensor from outside on as its result, and this is one of the two.

        Bufferization takes such a result for a tensor of its own.
        """
        sources = _reached(init, _sources)
        switches = {value: op for value in sources if (op := value.producer) and op.name == _SWITCH}
        for result, switch in switches.items():
            homes = [source.block.parent for source in _reached(result, _sources)[1:] if source.block]
            if not all(is_inside(home, switch) for home in homes):
                return True
        others = (taker for source in sources for taker in self._takers(source) if taker not in switches.values())
        return not all(is_inside(writer, taker) for taker in others)


def _reached(start: Value, neighbours: Callable[[Value], Iterable[Value]]) -> list[Value]:
    found, seen = [start], {start}
    for value in islice(found, _FURTHEST_TRACE):
        new = [other for other in neighbours(value) if other not in seen]
        found += new
        seen.update(new)
    return found


def _sources(value: Value) -> list[Value]:
    """What a tensor is a view of, or what the arms of its branch yield for it."""
    op = value.producer
    if op is not None and _may_share_buffer(op):
        return [op.operands[0]]
    is_branch = op is not None and op.name in (_SWITCH, "scf.if", "scf.execute_region")
    ends = [block.last for region in op.regions for block in region.blocks] if op and is_branch else []
    return [end.operands[op.results.index(value)] for end in ends if op and end and not end.successors]


def _views(value: Value) -> list[Value]:
    return [user.results[0] for user in value.users if _may_share_buffer(user)]


def _may_share_buffer(op: Operation) -> bool:
    """With its first operand. So may a quantization, since MLIR leaves it out together with its inverse."""
    return isinstance(op, _VIEW) or op.name in _ROUNDING_CASTS


def _is_read_again(argument: Value) -> bool:
    return any(islice(_reads_past_block(argument, argument), 1, None))


def _holder_beside(argument: Value, op: Operation) -> Operation | None:
    """The op that is `op` or holds it, in the region that has this argument."""
    found: Operation | None = op
    while found and found.block and argument.block and found.block.region is not argument.block.region:
        found = found.parent
    return found


def _reads_past_block(argument: Value, view: Value, depth: int = _FURTHEST_TRACE) -> Iterator[Operation]:
    """The user of each use of its elements that is in another block, or leads to one."""
    for user in view.users:
        if isinstance(user, _VIEW) and depth:
            yield from _reads_past_block(argument, user.results[0], depth - 1)
        elif not isinstance(user, DimQuery):
            holder = _holder_beside(argument, user)
            if holder and (holder.successors or holder.block is not argument.block):
                yield from [user for given in user.operands if given is view]


# Slices


@remembered
def misreads_subview(source: MemRefType, full: MemRefType, reduced: MemRefType) -> bool:
    """Whether MLIR takes a subview of `source` that drops dims of `full` to drop others, or crashes on finding none."""
    readings = [dims_dropped_by_strides(full, reduced, guide.strides) for guide in (full, source)]
    return any(dims is None or full.builder().drop_dims(*dims).build() is not reduced for dims in readings)


def misreads_slice(whole: Value, selected: Window, shape: Sequence[Dim]) -> bool:
    """The same for a slice of a tensor whose part has this shape, with or without MLIR's canonicalizer."""
    dropped = size_dropped_dims(static(selected.sizes), shape)
    if not dropped or not any(isinstance(entry, Value) for entries in selected for entry in entries):
        return _misreads_view(whole, selected, dropped)
    # As soon as one of its operands is a constant, the canonicalizer has a slice drop its first unit dims.
    folded = Window(*[[_folded(entry) for entry in entries] for entries in selected])
    is_unit = [size == 1 for size in folded.sizes]
    first = [dim for dim, is_so in enumerate(is_unit) if is_so][: len(dropped)]
    changes_shape = Drop(first).entries(is_unit) != Drop(dropped).entries(is_unit)
    return changes_shape or _misreads_view(whole, selected, dropped) or _misreads_view(whole, folded, dropped)


def _folded(entry: int | Value) -> int | Value:
    """The int that MLIR's canonicalizer puts in its place, if it does."""
    known = entry if isinstance(entry, int) else folded_int(entry)
    return entry if known is None or known < 0 else known


def _misreads_view(whole: Value, selected: Window, dropped: Sequence[int]) -> bool:
    """Whether it misreads the subview that bufferization makes of the slice."""
    offsets, sizes, strides = map(static, selected)
    if len(dropped) in (0, sizes.count(1)):  # it looks at strides only if some unit dims stay
        return False
    for source in _buffers(whole, set(), open_arguments=True):
        with suppress(ShapeError, InvalidTypeError):  # a stride that overflows is in code that never runs
            full, reduced = (subview_type(source, offsets, sizes, strides, drop=dims) for dims in ((), dropped))
            if misreads_subview(source, full, reduced):
                return True
    return False


def window_to_write(op: Slice) -> Window:
    """Its window with ints for its constants, but for a negative stride in a buffer.

    MLIR promises LLVM that no element lies before the first. LLVM takes it at its word once a type shows the stride.
    """
    known = op.window.resolved()
    return known._replace(strides=resolved(op.strides, 0)) if isinstance(op.whole.type, MemRefType) else known


def shows_more_negative_strides(view: MemRefType, old: MemRefType) -> bool:
    """Whether the new type of a view shows a negative stride that a `?` has hidden. See `window_to_write`."""
    pairs = zip(view.strides, old.strides, strict=True) if view.is_strided and old.is_strided else ()
    return any(before is DYNAMIC and now is not DYNAMIC and now < 0 for now, before in pairs)


def can_slice_or_expand(type: Type) -> bool:
    """Whether MLIR compiles a slice of a tensor of this type, or an expansion to it. Its sparsifier only collapses."""
    return not (isinstance(type, RankedTensorType) and isinstance(type.encoding, SparseEncoding))


def is_ambiguous(op: Slice) -> bool:
    """Whether it is a slice of a tensor that MLIR misreads."""
    return isinstance(op.whole.type, RankedTensorType) and misreads_slice(op.whole, op.window, ranked(op.part).shape)


def slice_faults(op: Slice) -> list[Fault]:
    """What MLIR would do wrong with a slice. One without a result is a matter for the op around it."""
    if not op.results:
        return []
    steps = [step for step, size in zip(static(op.strides), static(op.sizes), strict=True) if size != 1]
    may_be_backward = any(step is DYNAMIC or step < 0 for step in steps) and isinstance(op, Extraction)
    holds = {
        Fault.AMBIGUOUS_SLICE: is_ambiguous(op),
        Fault.BACKWARD_SLICE: may_be_backward and isinstance(op.part.type, RankedTensorType) and _is_indexed(op.part),
    }
    return [fault for fault, is_so in holds.items() if is_so]


def _is_indexed(view: Value, depth: int = _FURTHEST_TRACE) -> bool:
    """Whether anything may load from a tensor where it lies, and not just copy it."""
    from .bufferization import AllocTensorOp
    from .func import ReturnOp

    for user in view.users:
        if isinstance(user, _VIEW) and depth:
            if _is_indexed(user.results[0], depth - 1):
                return True
        elif isinstance(user, Slice):  # MLIR folds the insertion of a whole tensor away
            if user.whole is view or user.whole.type is view.type:
                return True
        elif not isinstance(user, AllocTensorOp | ReturnOp):
            return True
    return False


# Vectors


def is_padded(element: Type) -> bool:
    """Whether a buffer gives an element more bits than a vector does, as it does an `i1`, `i4`, `i24` or `f80`.

    A plain load or store of a row moves packed bits. A masked or strided one moves each element on its own.
    """
    return isinstance(element, IntegerType | FloatType) and (element.width < 8 or element.width.bit_count() > 1)


def padded_row(op: TransferOp) -> VectorDim:
    """How many padded elements a transfer moves along the last dim of its base, or else 1. A rewrite must keep that."""
    if not is_padded(op.base_type.element_type):
        return 1
    along, rank = op.permutation_map.positions, op.base_type.rank
    is_among_last = all(dim is None or dim >= rank - len(along) for dim in along)
    if not (op.is_write or is_among_last or along[-1] == rank - 1):  # MLIR transposes no other read, but unrolls it
        return 1
    return dict(zip(along, op.vector_type.shape, strict=False)).get(rank - 1, 1)


def can_transpose(type: Type) -> bool:
    """Whether MLIR compiles a `vector.transpose` of this type, which it does not for a scalable vector."""
    return not (isinstance(type, VectorType) and type.is_scalable)


def dynamic_rows(position: Sequence[int | Value], shape: Sequence[VectorDim]) -> int:
    """How many indices of an extract are dynamic in another dim than the last, where MLIR does not lower them."""
    return sum(isinstance(at, Value) for at in position[: len(shape) - 1])


def can_run_on_vectors(op: Operation) -> bool:
    """Whether MLIR lowers an elementwise op on vectors wherever it does on scalars. LLVM's `powi` has one exponent."""
    return op.name != "math.fpowi"


def sign_faults(op: Operation) -> list[Fault]:
    """What LLVM would do wrong with an op that reads the signs of its operands."""
    lanes = op.results[0].type
    is_one_lane = isinstance(lanes, VectorType) and lanes.shape[-1:] in ((), (1,)) and is_padded(lanes.element_type)
    return [Fault.ONE_LANE_SIGN] if is_one_lane and any(map(_is_known, op.operands)) else []


def transfer_and_mask(op: Operation | None) -> tuple[TransferOp, Value | None] | None:
    """The transfer that an op is or masks, with its mask in either place. None if MLIR lowers no such op at all."""
    from .vector import MaskOp, TransferOp

    if isinstance(op, TransferOp):
        return op, op.mask
    if isinstance(op, MaskOp) and isinstance(inner := op.masked, TransferOp) and not (op.passthru or inner.mask):
        return inner, op.mask
    return None


def vector_faults(op: Operation) -> list[Fault]:
    """What MLIR would do wrong with an op of the vector dialect."""
    from .vector import MaskOp, MultiDimReductionOp, OuterProductOp

    inner = op.masked if isinstance(op, MaskOp) else op
    if isinstance(inner, MultiDimReductionOp | OuterProductOp):
        return sign_faults(inner) if inner.acc and inner.kind in ("minsi", "maxsi") else []
    if _inserts_into_read(op):
        return [Fault.INSERT_INTO_READ]
    return [Fault.PACKED_ROW] if _loses_mask_of_padded_row(op) else transfer_faults(op)


def _inserts_into_read(op: Operation) -> bool:
    """Whether it is the only user of a read that MLIR unrolls, and inserts into that. Moves between them may cancel."""
    from .vector import ExtractOp, InsertOp, ShapeCastOp, TransposeOp

    if not isinstance(op, InsertOp) or not op.position or op.result.type.rank < 2:
        return False
    read = op.dest
    for _ in range(_FURTHEST_TRACE):
        if read.use_count == 1 and isinstance(read.producer, ShapeCastOp | TransposeOp):
            read = read.producer.source
    is_only_user = read.use_count == 1
    for _ in range(_FURTHEST_TRACE):
        if isinstance(read.producer, ExtractOp):  # a row of a read becomes a read
            read = read.producer.source
    return is_only_user and transfer_and_mask(read.producer) is not None


def _loses_mask_of_padded_row(op: Operation) -> bool:
    """Whether it is a masked load or store of padded elements that MLIR may turn into a plain one."""
    from . import vector

    if not isinstance(op, vector.MaskedLoadOp | vector.MaskedStoreOp | vector.ExpandLoadOp | vector.CompressStoreOp):
        return False
    row = op.operands[-1].expect(VectorType).type
    if not is_padded(row.element_type) or row.rank != 1 or row.shape == (1,) or not _is_known(op.mask):
        return False
    is_prefix = isinstance(op.mask.producer, vector.ConstantMaskOp | vector.CreateMaskOp)
    return is_prefix or (isinstance(op.mask.constant, DenseElementsAttr) and op.mask.constant.is_splat)


def transfer_faults(root: Operation) -> list[Fault]:
    """What MLIR would do wrong with a transfer, or with the `vector.mask` around one."""
    if (found := transfer_and_mask(root)) is None:
        return []
    op, mask = found
    if op.base_type.element_type is not op.vector_type.element_type:
        return []
    moves_one = all(dim is None for dim in op.permutation_map.positions)
    looks_whole = op.is_write and _looks_whole(op)
    loses_contents = looks_whole and not _keeps_buffer(op.base, root)
    is_plain_row = _is_plain_padded_row(op, mask)
    has_gaps = (moves_one or is_plain_row) and _may_have_gaps_in_rows(op.base)
    holds = {
        Fault.STRIDED_ELEMENT: moves_one and mask is None and has_gaps,
        Fault.MASK_OUT_OF_ORDER: mask is not None and bool(dims_that_confuse_mask(op)),
        Fault.PART_LOOKS_WHOLE: loses_contents and not _spans_base(op),
        Fault.MASKED_LOOKS_WHOLE: loses_contents and mask is not None and not _spares_nothing(op, mask),
        Fault.READ_SKIPS_MASK: root is not op and _follows_whole_write(op),
        Fault.READ_SKIPS_WRITE: _skips_overlap(op),
        Fault.COPY_SKIPS_MASK: looks_whole and _is_masked_copy(op, mask),
        Fault.PACKED_ROW: is_plain_row and not has_gaps,
        Fault.PACKED_IF_COPIED: is_plain_row and has_gaps and isinstance(op.base_type, RankedTensorType),
    }
    return [fault for fault, is_so in holds.items() if is_so]


def dims_that_confuse_mask(op: TransferOp) -> list[int]:
    """The dims of the base that a masked transfer must not skip.

    A mask is in the order of the base, and MLIR unrolls it in that of the vector. It sorts the dims of a read only
    if they are among the last of the base, and fills the gaps between those of a write as if they came at the end.
    """
    along, rank = [dim for dim in op.permutation_map.positions if dim is not None], op.base_type.rank
    if op.is_write:
        return [dim for dim in range(min(along, default=0), max(along, default=0)) if dim not in along]
    if along == sorted(along) or min(along) >= rank - op.vector_type.rank:
        return []
    return [dim for dim in range(min(along), rank) if dim not in along]


def _looks_whole(write: TransferOp) -> bool:
    """Whether bufferization drops the old contents of the tensor.

    It compares the first dims of the tensor with those of the vector, whichever dims the vector runs along, and
    overlooks a mask operand, which is what a `vector.mask` is lowered to.
    """
    if not write.results or any(folded_int(at) != 0 for at in write.indices):
        return False
    shape = _folded_shape(write.base)
    pairs = zip(shape, base_shape(write.vector_type), strict=False)
    return len(shape) == write.base_type.rank and all(size <= count for size, count in pairs)


def _folded_shape(tensor: Value) -> list[int]:
    """Those of its sizes that are static once MLIR's canonicalizer has folded casts and constants."""
    sizes = [trace_size(tensor, dim) for dim in range(ranked(tensor).rank)]
    folded = [_folded(size) if isinstance(size, Value) else size for size in sizes]
    return [size for size in folded if isinstance(size, int)]


def _keeps_buffer(base: Value, write: Operation) -> bool:
    """Whether a tensor has no contents to lose, or is made for this write alone, which then happens in place."""
    from .bufferization import MaterializeInDestinationOp
    from .tensor import EmptyOp

    for _ in range(_FURTHEST_TRACE):
        op = base.producer
        if isinstance(op, EmptyOp):
            return True
        if op is None or base.use_count != 1 or op.block is not write.block:
            return False
        if (write_before := transfer_and_mask(op)) and transfer_and_mask(write_before[0].operands[0].producer):
            return False  # MLIR may fold a write of what was read away
        if not isinstance(op, Collapse | Expand | Cast):
            takes_buffer = MemRefType in map(type, op.operand_types)
            is_view = takes_buffer or isinstance(op, Extraction | Conversion | MaterializeInDestinationOp)
            return isinstance(op, KnowsSizes) and not is_view
        base = op.source
    return False


def _spares_nothing(write: TransferOp, mask: Value) -> bool:
    """Whether the mask of a write that starts at 0 only turns off lanes that are past the end of the tensor."""
    from .vector import ConstantMaskOp, CreateMaskOp

    if not isinstance(made := mask.producer, ConstantMaskOp | CreateMaskOp):
        return False
    bounds = [bound if isinstance(bound, int) else folded_int(bound) or 0 for bound in made.bounds]
    sizes = [size for dim, size in enumerate(_folded_shape(write.base)) if dim in write.permutation_map.positions]
    return all(size <= bound for size, bound in zip(sizes, bounds, strict=False))


def _spans_base(write: TransferOp) -> bool:
    lanes = dict(zip(write.permutation_map.positions, base_shape(write.vector_type), strict=True))
    return all(size <= lanes.get(dim, 1) for dim, size in enumerate(_folded_shape(write.base)))


def _earlier_writes(read: TransferOp) -> Iterator[tuple[TransferOp, Value | None]]:
    """The writes of vectors of its type that made a read's tensor, last first, each with its mask."""
    base = read.base
    for _ in range(0 if read.is_write else _FURTHEST_TRACE):
        if (found := transfer_and_mask(base.producer)) is None or found[0].vector_type is not read.vector_type:
            return
        yield found
        base = found[0].base


def _same_lanes(read: TransferOp, write: TransferOp) -> bool:
    return read.permutation_map is write.permutation_map and all(map(_fold_alike, read.indices, write.indices))


def _fold_alike(left: Value, right: Value) -> bool:
    return left is right or ((known := folded_int(left)) is not None and known == folded_int(right))


def _follows_whole_write(read: TransferOp) -> bool:
    return any(_same_lanes(read, write) and (mask is None or _is_known(mask)) for write, mask in _earlier_writes(read))


def _skips_overlap(read: TransferOp) -> bool:
    """To tell that two transfers lie apart, MLIR takes both to run along the last dims, whatever their maps say."""
    is_misjudged = False
    for write, _ in _earlier_writes(read):
        if _same_lanes(read, write):
            return is_misjudged
        is_misjudged |= not (read.permutation_map.is_minor_identity and write.permutation_map.is_minor_identity)
    return False


def _is_masked_copy(write: TransferOp, mask: Value | None) -> bool:
    """Whether it writes what was read from all of a tensor of the same type, and one of the two has a mask."""
    if (found := transfer_and_mask(write.operands[0].producer)) is None:
        return False
    read, read_mask = found
    is_whole = read.base.type is write.base.type and read.vector_type.shape == read.base_type.shape
    is_in_order = read.permutation_map.is_identity and write.permutation_map.is_identity
    return is_whole and is_in_order and (read_mask is not None or (mask is not None and read.base is not write.base))


def _is_plain_padded_row(op: TransferOp, mask: Value | None) -> bool:
    """Whether a row of padded elements needs neither a mask nor a bounds check when the program runs."""
    if padded_row(op) == 1 or (mask is not None and not _is_known(mask)):
        return False
    return op.is_known_in_bounds(op.permutation_map.positions.index(op.base_type.rank - 1))


def _is_known(value: Value) -> bool:
    """Whether it is made from constants. An access whose mask is all true then becomes a plain one."""
    pending = [value]
    for _ in range(_FURTHEST_TRACE):
        if not pending:
            return True
        op = pending.pop().producer
        if op is None or op.regions or op.effect() is not Effect.NONE:
            return False
        pending += op.operands
    return False


# Named ops


def stops_vectorizer(name: str, operand_types: Iterable[Type]) -> bool:
    """Whether MLIR fails to vectorize a whole function that has such an op. It passes over those of higher rank."""
    widens = len(set(map(element_type_of, operand_types))) > 1
    return name == "linalg.depthwise_conv_1d_ncw_cw" or (name == "linalg.conv_1d" and widens)


# Quantized types


def _rounding_faults(op: Operation) -> list[Fault]:
    """The second of two casts that lead back to the type that they start from."""
    first = op.operands[0].producer
    is_pair = first is not None and first.name in _ROUNDING_CASTS and first.operand_types == op.result_types
    return [Fault.SKIPS_QUANTIZATION] if is_pair else []


# Stack scopes

_NEVER_BRANCH = "arith.", "math.", "func.", "memref.load", "memref.store", "memref.alloc", "memref.dealloc"


def may_break_alloca_scope(op: Operation) -> bool:
    """Whether MLIR may lower it to branches, and then refuse a `memref.alloca_scope` that holds it directly."""
    return bool(op.regions) or not op.name.startswith(_NEVER_BRANCH)


# All of a module


def _parallel_faults(op: Operation) -> list[Fault]:
    """The terminator of a `scf.forall` stands for its insertions, as nothing can go beside those."""
    return [Fault.AMBIGUOUS_SLICE] if any(map(is_ambiguous, op.walk(Slice))) else []


def _finder_for(kind: type[Operation]) -> Callable[..., list[Fault]] | None:
    """A rule on one of MLIR's own ops may go by its name, so that asking loads no dialect."""
    if issubclass(kind, Slice):
        return slice_faults
    if issubclass(kind, Expand):
        return expansion_faults
    if issubclass(kind, SIGNED):
        return sign_faults
    if issubclass(kind, UnregisteredOp):
        return None
    if kind.name.startswith("vector."):
        return vector_faults
    if kind.name in _ROUNDING_CASTS:
        return _rounding_faults
    return _parallel_faults if kind.name == "scf.forall.in_parallel" else None


def faults_among(ops: Sequence[Operation]) -> Iterator[tuple[Operation, list[Fault]]]:
    """Those of a module's ops that MLIR would mislower, each with its faults, in an order in which to mend them."""
    kinds = {type(op) for op in ops}
    may_lose_track = any(kind.name == _SWITCH for kind in kinds) or any(op.successors for op in ops)
    overwriting = dict.fromkeys(filter(Overwrites().inits, ops) if may_lose_track else ())
    finders = {kind: finder for kind in kinds if (finder := _finder_for(kind))}
    for op in ops:
        if type(op) in finders and op not in overwriting and (faults := finders[type(op)](op)):
            yield op, faults
    for op in reversed(overwriting):  # a loop is copied as it is mended, so the ops inside it come first
        yield op, [Fault.INIT_OVERWRITTEN]


# Faults that were there before

_NOT_ALWAYS_HARMFUL = {
    Fault.AMBIGUOUS_SLICE,
    Fault.MISJUDGED_BRANCH,
    Fault.ONE_LANE_SIGN,
    Fault.INSERT_INTO_READ,
    Fault.STRIDED_ELEMENT,
    Fault.PART_LOOKS_WHOLE,
    Fault.MASKED_LOOKS_WHOLE,
    Fault.READ_SKIPS_MASK,
    Fault.READ_SKIPS_WRITE,
    Fault.PACKED_IF_COPIED,
}


def lasting_faults(root: Operation, faults: Collection[Fault]) -> set[Fault]:
    """Those of an op's faults that no rewrite can make worse.

    Whether the others do harm depends on what MLIR folds and which tensors it copies, which any change to the ops
    around may turn. For an argument that has no other use, it is up to the callers.
    """
    if Fault.INIT_OVERWRITTEN in faults:
        return set()
    if isinstance(root, Slice):
        base = root.whole
    elif found := transfer_and_mask(root):
        base = found[0].base
        if found[1] is not None:  # a row is packed only if its mask folds to all true
            faults = set(faults) - {Fault.PACKED_ROW}
    else:
        return set(faults) - _NOT_ALWAYS_HARMFUL
    is_argument = _is_argument(base) and base.use_count == 1
    return set(faults) if is_argument or isinstance(base.type, MemRefType) else set(faults) - _NOT_ALWAYS_HARMFUL
