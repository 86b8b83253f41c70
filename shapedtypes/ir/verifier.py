"""The verifier: MLIR's rules for all IR, each op's declaration, and then the op's own `verify`."""

from __future__ import annotations

from ..types.errors import ShapedTypesError
from ..types.limits import MAX_REGION_DEPTH
from .blocks import Block, Region
from .caching import remembering
from .diagnostics import silenced
from .dominance import dominator_tree
from .errors import IRError, VerificationError
from .fields import Field
from .operation import Operation
from .schema import SchemaError, spell_types
from .symbols import symbol_name, symbols_in
from .traits import GRAPH_REGIONS, ISOLATED, NO_TERMINATOR, SYMBOL_TABLE, TERMINATOR
from .unregistered import UnregisteredOp
from .values import Value


def verify(op: Operation) -> None:
    """Raise a `VerificationError` for the first rule that the op, or anything inside it, breaks."""
    with remembering():
        _Verifier(op).check(op, 0)


def fault_in(op: Operation) -> VerificationError | None:
    """What `verify` would raise. Nothing is emitted."""
    try:
        with silenced():
            verify(op)
    except VerificationError as error:
        return error
    return None


class _Verifier:
    def __init__(self, root: Operation) -> None:
        self.root = root
        self.visible: set[Value] = set()
        self.well_typed: set[tuple[object, ...]] = set()  # most ops repeat the signature of an earlier one

    def check(self, op: Operation, depth: int) -> None:
        visible, schema = self.visible, op._schema
        signature: list[object] = [type(op), op._segments, len(op._results)]
        for value in op._operands:
            if value not in visible:
                self.check_unseen(op, value)
            signature.append(value._type)
        for value in op._results:
            signature.append(value._type)
        try:
            key = tuple(signature)
            if key not in self.well_typed:
                schema.check_types(op)
                self.well_typed.add(key)
            if op.parents and op._block is not None and (parent := op.parent) and parent.name not in op.parents:
                raise SchemaError(f"must be directly inside {' or '.join(map(repr, op.parents))}, not '{parent.name}'")
            if op._successors:
                self.check_successors(op)
            if op._regions:
                self.check_regions(op, depth + 1)
            op.verify()
            if schema.infers and tuple(op.infer_types()) != op.result_types:
                found, wanted = spell_types(op.result_types), spell_types(op.infer_types())
                raise SchemaError(f"has result type {found}, but its operands call for {wanted}")
        except (SchemaError, ShapedTypesError) as fault:
            if isinstance(fault, VerificationError):
                raise
            raise op.error(fault.message if isinstance(fault, IRError) else str(fault)) from None

    def check_unseen(self, op: Operation, value: Value) -> None:
        """An operand whose definition has not been passed. That is right only outside the root, or in dead code."""
        home = value.block
        if op is self.root and (op._block is None or not op._block._live):
            return
        what = f"operand {op._operands.index(value)}" + (f" (%{value._name})" if value._name else "")
        inner: Operation | None = op
        left_root = False
        while inner is not None and inner._block is not None:
            left_root |= inner is self.root
            if home is not None and inner._block._region is home._region:
                if left_root:
                    return
                raise op.error(f"uses {what} where its definition does not dominate the use")
            inner = inner.parent
            if inner is not None and ISOLATED in inner.traits:
                if any(region.defines(value) for region in inner._regions):
                    raise op.error(f"uses {what}, which is defined in a region that the use is not inside")
                raise op.error(f"uses {what}, which is not defined inside the '{inner.name}' around it")
        if inner is None or inner._is_root or any(region.defines(value) for region in self.root._regions):
            raise op.error(f"uses {what}, which is defined in a region that the use is not inside")

    def check_successors(self, op: Operation) -> None:
        region = op._block and op._block._region
        if op._next is not None:
            raise SchemaError("has successors, so it must be the last op of its block")
        for number, target in enumerate(op._successors if region else ()):
            if region is None or target._region is not region:
                raise SchemaError(f"branches to a block of another region, as successor {number}")
            if target is region._blocks[0]:
                raise SchemaError(f"branches to the entry block of its region, as successor {number}")

    def check_regions(self, op: Operation, depth: int) -> None:
        if depth > MAX_REGION_DEPTH:
            raise SchemaError(f"has regions nested past the limit of {MAX_REGION_DEPTH}")
        for field, members in op._schema.region_members:
            for region in members(op):
                self.check_form(op, field, region)
        outer = self.visible
        if ISOLATED in op.traits:
            self.visible = set()
        for region in op._regions:
            if region._blocks:
                self.check_region(op, region, depth)
        self.visible = outer
        if SYMBOL_TABLE in op.traits and op._regions[0]._blocks:
            for child in op._regions[0].block:
                name = symbol_name(child)
                if name is not None and symbols_in(op)[name] is not child:
                    raise child.error(f"defines the symbol @{name} a second time")

    def check_form(self, op: Operation, field: Field, region: Region) -> None:
        count = len(region._blocks)
        if not {"one": count == 1, "at most one": count <= 1, "some": count >= 1, "any": True}[field.blocks]:
            wanted: str = "at least one" if field.blocks == "some" else field.blocks
            raise SchemaError(f"region '{field.name}' must have {wanted} block, not {count}")
        if count == 1 and (NO_TERMINATOR in op.traits or isinstance(op, UnregisteredOp)):
            return
        for block in region._blocks:
            last, wanted = block._last, f"'{field.terminator}'" if field.terminator else "a terminator"
            if last is None:
                raise SchemaError(f"region '{field.name}' has an empty block, which must end in {wanted}")
            may_end = TERMINATOR in last.traits or isinstance(last, UnregisteredOp)
            if not may_end or field.terminator not in (None, last.name):
                raise last.error(f"ends a block of '{op.name}', which must end in {wanted}")

    def check_region(self, op: Operation, region: Region, depth: int) -> None:
        visible, blocks = self.visible, region._blocks
        if len(blocks) == 1:
            is_graph = GRAPH_REGIONS in op.traits or isinstance(op, UnregisteredOp)
            visible.update(blocks[0].defined_values() if is_graph else ())
            visible.difference_update(self.check_block(blocks[0], depth))
            return
        for block in blocks:
            if block._last and block.successors:
                try:
                    self.check_successors(block._last)
                except SchemaError as fault:
                    raise block._last.error(str(fault)) from None
        tree = dominator_tree(region)
        stack: list[Block | list[Value]] = [blocks[0]]
        while stack:
            item = stack.pop()
            if isinstance(item, Block):
                stack += [self.check_block(item, depth), *reversed(tree[item])]
            else:
                visible.difference_update(item)
        if unreachable := [block for block in blocks if block not in tree]:  # dominance means nothing in these
            everything = [value for block in blocks for value in block.defined_values()]
            visible.update(everything)
            for block in unreachable:
                self.check_block(block, depth)
            visible.difference_update(everything)

    def check_block(self, block: Block, depth: int) -> list[Value]:
        """Returns the values that the block defines, which it leaves visible."""
        visible, defined = self.visible, list(block._arguments)
        visible.update(defined)
        op = block._first
        while op is not None:
            if op._next is not None and TERMINATOR in op.traits:
                raise op.error("must be the last op of its block")
            self.check(op, depth)
            if op._results:
                visible.update(op._results)
                defined += op._results
            op = op._next
        return defined
