"""`--inline`: a copy of the callee's body in the place of each call.

Functions that stay are expanded callees first, and a private one that may go is copied as it was written, its own
calls being inlined in the copy. So the work is in proportion to the result, however long the chains of calls.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from ..dialects import cf, func, scf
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
from ..rewrite import Rewriter
from ..rewrite.legalizing import legalize, valid_if_stopped
from ..types.attributes import ArrayAttr, DictionaryAttr, DistinctAttr, SymbolRefAttr, spell_name
from ..types.extensions import DialectAttr, OpaqueAttr
from ..types.interning import Attribute
from ..types.limits import MAX_REGION_DEPTH
from ._bodies import rename_values, size_of, uses_itself
from ._graphs import components

_MOST_FRAMES = 16  # of each side of a call-site location, or a long chain of calls would nest past what can be read
_MAY_NAME_SYMBOLS = SymbolRefAttr, ArrayAttr, DictionaryAttr, DistinctAttr, OpaqueAttr, DialectAttr
_symbols_in_text = re.compile(r'@("(?:[^"\\]|\\.)*"|[\w$.]+)').findall
_with_suffix = partial(re.compile(r"(\.inline(_\d+)*)?$").sub, ".inline", count=1)


def inline(module: Operation, *, max_ops: int = 100_000) -> None:
    """Replace calls with the bodies of their functions, and remove the private functions that this leaves unused.

    A callee's `%sum` becomes `%sum.inline`, at a call-site location. A call stays if it or its callee is marked
    `no_inline`, if the callee is recursive, if it is inside an unregistered op, or if the callee has several blocks
    and the call's region can have only one.

    The pass copies at most `max_ops` more ops than the private functions hold, and leaves each call that would take
    it past that.
    """
    with valid_if_stopped(module):
        _Inliner(module, max_ops).run()
        legalize(module)


class _Callee(NamedTuple):
    size: int
    expanded_size: int
    """The ops that are copied if its own calls are inlined too. It is cut off just past the budget."""
    depth: int
    """How deep regions nest in its body."""


class _Inliner:
    def __init__(self, module: Operation, max_ops: int) -> None:
        functions = [op for op in module.walk(func.FuncOp) if not op.body.is_empty]
        self.graph: dict[func.FuncOp, list[func.FuncOp]] = {function: [] for function in functions}
        for function, targets in self.graph.items():
            targets += [found for call in function.walk(func.CallOp) if (found := self.function_of(call))]
        self.private = {function for function in functions if function.sym_visibility == "private"}
        self.budget = max_ops + sum(map(size_of, self.private))
        self.named = _symbols_named_apart_from_calls(module)
        self.callees: dict[func.FuncOp | None, _Callee] = {}
        self.still_called: set[func.FuncOp | None] = set()

    def function_of(self, call: func.CallOp) -> func.FuncOp | None:
        found = lookup_symbol(call, call.callee)
        return found if isinstance(found, func.FuncOp) and found in self.graph else None

    def run(self) -> None:
        called = self.private.intersection([target for targets in self.graph.values() for target in targets])
        may_go = []
        for group in components(self.graph):
            for function in group:
                is_recursive = len(group) > 1 or function in self.graph[function]
                can_copy = not is_recursive and _can_copy(function)
                if can_copy and function in called and spell_name(function.sym_name) not in self.named:
                    may_go.append(function)
                else:
                    self.expand(function)
                if can_copy:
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
        size = size_of(function)
        expanded = size + sum(callee.expanded_size for callee in inner if callee)
        return _Callee(size, min(expanded, self.budget + 1), _depth(function) - 1)

    def expand(self, function: func.FuncOp) -> None:
        # Taking the last call first means that no op moves twice when blocks are split.
        calls = list(function.walk(func.CallOp))
        while calls:
            call = calls.pop()
            target = self.function_of(call)
            callee = self.callees.get(target)
            if target and callee and callee.expanded_size <= self.budget and _fits(call, target, callee.depth):
                self.budget -= callee.size
                calls += [inner for copy in _replace(call, target) for inner in copy.walk(func.CallOp)]
            else:
                self.still_called.add(target)


def _symbols_named_apart_from_calls(module: Operation) -> set[str]:
    """As they are spelled. Calls that stand outside any function count, since those are never inlined."""
    attributes: set[Attribute] = set()
    for op in module.walk():
        attributes.update(op.attributes.values())
        is_plain_call = isinstance(op, func.CallOp) and op.ancestor(func.FuncOp)
        attributes.update([value for key, value in op.properties.items() if not (is_plain_call and key == "callee")])
    return {
        name for found in attributes if isinstance(found, _MAY_NAME_SYMBOLS) for name in _symbols_in_text(str(found))
    }


def _can_copy(function: func.FuncOp) -> bool:
    """An unknown terminator may leave the function, and would then leave the caller."""
    ends = [block.terminator for block in function.body.blocks]
    return not function.no_inline and all(isinstance(end, func.ReturnOp) or end.successors for end in ends)


def _depth(op: Operation) -> int:
    inner = [_depth(child) for region in op.regions for block in region.blocks for child in block if child.regions]
    return 1 + max(inner, default=0)


def _ancestors(op: Operation) -> list[Operation]:
    return [] if op.parent is None else [op.parent, *_ancestors(op.parent)]


def _fits(call: func.CallOp, function: func.FuncOp, depth: int) -> bool:
    around = _ancestors(call)
    if any(isinstance(op, UnregisteredOp) or SEALED in op.traits for op in around):
        return False
    has_room = len(function.body.blocks) == 1 or isinstance(call.parent, func.FuncOp | scf.ExecuteRegionOp)
    return has_room and len(around) + depth <= MAX_REGION_DEPTH and not call.no_inline and not uses_itself(call)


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


def _called_from(caller: Location) -> Callable[[Location], Location]:
    if isinstance(caller, CallSiteLocation) and _is_deep(caller):
        caller = caller.caller
    return lambda location: location if _is_deep(location) else CallSiteLocation(location, caller)


def _is_deep(location: Location) -> bool:
    return isinstance(location, CallSiteLocation) and any(islice(_frames(location), _MOST_FRAMES, None))


def _frames(location: Location) -> Iterator[Location]:
    stack = [location]
    while stack:
        if isinstance(found := stack.pop(), CallSiteLocation):
            stack += found.caller, found.callee
        else:
            yield found
