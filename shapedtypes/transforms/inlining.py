"""`--inline`: a copy of the callee's body in the place of each call.

Functions that stay are expanded callees first, and a private one that may go is copied as it was written, its own
calls being inlined in the copy. So the work is in proportion to the result, however long the chains of calls.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..dialects import cf, func, memref, scf
from ..dialects._mislowered import may_break_alloca_scope
from ..ir import (
    SEALED,
    Block,
    Builder,
    CallSiteLocation,
    IRMapping,
    Location,
    Operation,
    UnregisteredOp,
    Value,
    clone_ops,
    lookup_symbol,
)
from ..ir.nesting import uses_itself
from ..ir.symbols import symbols_named_in
from ..rewrite import NoMatch, Rewriter
from ..rewrite.legalizing import legalize, valid_if_stopped
from ..types.attributes import ArrayAttr, DictionaryAttr, DistinctAttr, SymbolRefAttr, spell_name
from ..types.extensions import DialectAttr
from ..types.interning import Attribute
from ..types.limits import MAX_REGION_DEPTH
from ..types.opaque import OpaqueAttr
from ._affine_scope import are_symbols, needed_symbols
from ._bodies import count_inner_ops, rename_values
from ._graphs import components
from ._lowerable import kept_lowerable
from ._notes import leave
from ._stack import check_stack, stack_bytes

_MOST_FRAMES = 16  # of each side of a call-site location, or a long chain of calls would nest past what can be read
_MAY_NAME_SYMBOLS = SymbolRefAttr, ArrayAttr, DictionaryAttr, DistinctAttr, OpaqueAttr, DialectAttr
_EXPORTED = "llvm.emit_c_interface"  # it asks for a wrapper, and says nothing of the calls in the module


def inline(module: Operation, *, max_ops: int = 100_000) -> None:
    """Replace calls with the bodies of their functions, and remove the private functions that this leaves unused.

    A callee's `%sum` becomes `%sum.inline`, at a call-site location. A call stays if it or its callee has attributes,
    such as `no_inline`, if the callee is recursive, if it is inside an unregistered op, or if the callee's blocks,
    stack allocations or affine ops cannot stand in its place.

    The pass copies at most `max_ops` more ops than the private functions hold, and leaves each call that would take
    it past that.
    """
    with kept_lowerable(module), valid_if_stopped(module):
        _Inliner(module, max_ops).run()
        legalize(module)


class _Callee(NamedTuple):
    size: int
    expanded_size: int
    """The ops that are copied if its own calls are inlined too. It is cut off just past the budget."""
    depth: int
    """How deep regions nest in its body."""
    stack_bytes: float
    symbols: list[Value]
    """The values that its affine ops need as symbols."""


class _Inliner:
    def __init__(self, module: Operation, max_ops: int) -> None:
        functions = [op for op in module.walk(func.FuncOp) if not op.body.is_empty]
        self.graph: dict[func.FuncOp, list[func.FuncOp]] = {function: [] for function in functions}
        for function, targets in self.graph.items():
            targets += [found for call in function.walk(func.CallOp) if (found := self.function_of(call))]
        self.private = {function for function in functions if function.sym_visibility == "private"}
        self.budget = max_ops + sum(map(count_inner_ops, self.private))
        self.named = _symbols_named_apart_from_calls(module)
        self.callees: dict[func.FuncOp | None, _Callee] = {}
        self.obstacles: dict[func.FuncOp, str] = {}  # of the functions that are never copied
        self.recursive: set[func.FuncOp] = set()
        self.added_stack: defaultdict[func.FuncOp, float] = defaultdict(float)
        self.still_called: set[func.FuncOp | None] = set()

    def function_of(self, call: func.CallOp) -> func.FuncOp | None:
        found = lookup_symbol(call, call.callee)
        return found if isinstance(found, func.FuncOp) and found in self.graph else None

    def run(self) -> None:
        called = self.private.intersection([target for targets in self.graph.values() for target in targets])
        may_go = []
        for group in components(self.graph):
            for function in group:
                if len(group) > 1 or function in self.graph[function]:
                    self.recursive.add(function)
                obstacle = "is recursive" if function in self.recursive else _obstacle(function)
                if obstacle:
                    self.obstacles[function] = obstacle
                is_named = _EXPORTED in function.attributes or spell_name(function.sym_name) in self.named
                if not obstacle and function in called and not is_named:
                    may_go.append(function)
                else:
                    self.expand(function)
                if not obstacle:
                    self.callees[function] = self.measure(function)
        unused = []
        for function in reversed(may_go):  # callers first, since a call that one of them keeps makes its callee stay
            if function in self.still_called:
                self.expand(function)
            else:
                unused.append(function)
        for function in sorted(unused, key=lambda function: -len(_ancestors(function))):
            Rewriter().replace(function, None, author="inline")

    def measure(self, function: func.FuncOp) -> _Callee:
        inner = [self.callees.get(self.function_of(call)) for call in function.walk(func.CallOp) if not call.no_inline]
        size = count_inner_ops(function)
        expanded = size + sum(callee.expanded_size for callee in inner if callee)
        return _Callee(
            size, min(expanded, self.budget + 1), _depth(function) - 1, stack_bytes(function), needed_symbols(function)
        )

    def expand(self, function: func.FuncOp) -> None:
        # Taking the last call first means that no op moves twice when blocks are split.
        calls = list(function.walk(func.CallOp))
        while calls:
            call = calls.pop()
            target = self.function_of(call)
            if target is None:
                continue
            try:
                callee = self.admit(call, function, target)
            except NoMatch as no_match:
                leave(call, no_match.reason)
                self.still_called.add(target)
            else:
                self.budget -= callee.size
                self.added_stack[function] += callee.stack_bytes
                calls += [inner for copy in _replace(call, target) for inner in copy.walk(func.CallOp)]

    def admit(self, call: func.CallOp, caller: func.FuncOp, target: func.FuncOp) -> _Callee:
        """The measures of a call's function. Raises `NoMatch` if the call must stay."""
        callee = self.callees.get(target)
        if callee is None:
            raise NoMatch(f"@{target.sym_name} {self.obstacles.get(target, 'is recursive')}")
        if call.no_inline or _has_attributes(call):
            raise NoMatch("it has attributes, which a copy of the body would not keep")
        _check_room(call, target, callee.depth)
        _check_symbols(call, target, callee.symbols)
        if callee.stack_bytes and caller in self.recursive:
            raise NoMatch("its stack allocation would be held at each level of a recursion")
        check_stack(call, callee.stack_bytes, self.added_stack[caller])
        if callee.expanded_size > self.budget:
            raise NoMatch("it would take the pass past max-ops")
        return callee


def _symbols_named_apart_from_calls(module: Operation) -> set[str]:
    """As they are spelled. Calls that stand outside any function count, since those are never inlined."""
    attributes: set[Attribute] = set()
    for op in module.walk():
        attributes.update(op.attributes.values())
        is_plain_call = isinstance(op, func.CallOp) and op.ancestor(func.FuncOp)
        attributes.update([value for key, value in op.properties.items() if not (is_plain_call and key == "callee")])
    return symbols_named_in(found for found in attributes if isinstance(found, _MAY_NAME_SYMBOLS))


def _has_attributes(op: func.FuncOp | func.CallOp) -> bool:
    """Any may bear on how the call is made, as `llvm.byval`, a weak linkage or a target's features do."""
    return any([*(op.arg_attrs or ()), *(op.res_attrs or ()), op.attributes.keys() - {_EXPORTED}])


def _obstacle(function: func.FuncOp) -> str | None:
    """Why its body can stand in no other place."""
    if function.no_inline or _has_attributes(function):
        return "has attributes, which a copy of its body would not keep"
    ends = [block.terminator for block in function.body.blocks]
    if not all(isinstance(end, func.ReturnOp) or end.successors for end in ends):
        return "has a terminator that may leave it, and would then leave the caller"
    return None


def _depth(op: Operation) -> int:
    inner = [_depth(child) for region in op.regions for block in region.blocks for child in block if child.regions]
    return 1 + max(inner, default=0)


def _ancestors(op: Operation) -> list[Operation]:
    return [] if op.parent is None else [op.parent, *_ancestors(op.parent)]


def _check_room(call: func.CallOp, function: func.FuncOp, depth: int) -> None:
    around = _ancestors(call)
    if closed := next((op for op in around if isinstance(op, UnregisteredOp) or SEALED in op.traits), None):
        raise NoMatch(f"nothing is moved into the '{closed.name}' around it")
    if len(function.body.blocks) > 1 and not isinstance(call.parent, func.FuncOp | scf.ExecuteRegionOp):
        raise NoMatch(f"@{function.sym_name} has several blocks, and the call's region can have only one")
    if isinstance(call.parent, memref.AllocaScopeOp) and any(map(may_break_alloca_scope, function.body.block)):
        raise NoMatch(f"@{function.sym_name} may be lowered to branches, which MLIR refuses in a 'memref.alloca_scope'")
    if len(around) + depth > MAX_REGION_DEPTH:
        raise NoMatch(f"regions would nest past the limit of {MAX_REGION_DEPTH}")
    if uses_itself(call):
        raise NoMatch("it uses its own result")


def _check_symbols(call: func.CallOp, function: func.FuncOp, symbols: Sequence[Value]) -> None:
    """Inside a region, the copy has no top level of its own, so only what the call passes can be a symbol."""
    if symbols and not isinstance(call.parent, func.FuncOp):
        passed = dict(zip(function.arguments, call.arguments, strict=True))
        if not all(value in passed for value in symbols) or not are_symbols([passed[value] for value in symbols]):
            raise NoMatch(f"an affine op of @{function.sym_name} would use an index that is no symbol here")


def _replace(call: func.CallOp, function: func.FuncOp) -> list[Operation]:
    """Put a copy of the function's body in the place of the call. Returns the copies of its ops."""
    entry, *others = blocks = function.body.blocks
    mapping = IRMapping(zip(entry.arguments, call.arguments, strict=True))
    for block in others:
        mapping[block] = Block.like(block.arguments)
        for argument, copy in zip(block.arguments, mapping[block].arguments, strict=True):
            mapping[argument] = copy.named(argument.name and _with_suffix(argument.name))
    locate = _called_from(call.location)
    sources = [op for block in blocks for op in block if not isinstance(op, func.ReturnOp)]
    copies = clone_ops(sources, mapping, locate=locate)
    rename_values(copies, _with_suffix)
    b, continuation = Rewriter(), Block.like(call.results)
    results: Sequence[Value] = continuation.arguments
    for block in blocks:
        builder: Builder = b if block is entry else mapping[block]
        for op in block:
            if not isinstance(op, func.ReturnOp):
                builder.add(mapping[op])
            elif others:
                builder.add(cf.BranchOp(continuation, [*map(mapping.lookup, op.values)], location=locate(op.location)))
            else:
                results = [*map(mapping.lookup, op.values)]
    if others:
        b.split_block([*[mapping[block] for block in others], continuation])
    b.replace(call, results, author="inline")
    return copies


def _with_suffix(name: str) -> str:
    """A copy of a copy has the suffix only once."""
    return re.sub(r"(\.inline(_\d+)*)?$", ".inline", name, count=1)


def _called_from(caller: Location) -> Callable[[Location], Location]:
    if isinstance(caller, CallSiteLocation) and _is_deep(caller):
        caller = caller.caller
    return lambda location: location if _is_deep(location) else CallSiteLocation(location, caller)


def _is_deep(location: Location) -> bool:
    return isinstance(location, CallSiteLocation) and any(islice(_frames(location), _MOST_FRAMES, None))


def _frames(location: Location) -> Iterator[Location]:
    stack = [location]
    while stack:
        found = stack.pop()
        if isinstance(found, CallSiteLocation):
            stack += found.caller, found.callee
        else:
            yield found
