"""Simplifications of branches beyond their folds."""

from __future__ import annotations

from collections import Counter

from ...dialects import arith, cf
from ...ir import Operation, Region
from ...ir.dominance import dominator_tree
from ...ir.editing import absorb_successor, erase_blocks
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...rewrite.changes import announce
from ...rewrite.legalizing import legalize, valid_if_stopped
from .registry import register_canonical


@register_canonical
@pattern
def branch_with_select(op: cf.CondBranchOp, b: Rewriter) -> Replacement:
    """Where both ways lead to one block, choose the values and not the way.

    cf.cond_br %c, ^next(%x : f32), ^next(%y : f32)

    %0 = arith.select %c, %x, %y : f32
    cf.br ^next(%0 : f32)
    """
    if op.true_target is not op.false_target:
        return NoMatch("its two ways lead to different blocks")
    pairs = zip(op.true_values, op.false_values, strict=True)
    values = [x if x is y else b.add(arith.SelectOp(op.condition, x, y)).result for x, y in pairs]
    return cf.BranchOp(op.true_target, values, attributes=op.attributes)


def simplify_blocks(module: Operation) -> bool:
    """Remove the blocks that cannot be reached, and join chains of blocks. Returns whether anything changed."""
    changed = False
    with valid_if_stopped(module):
        for region in (region for op in module.walk() for region in op.regions):
            count = len(region.blocks)
            if count > 1:
                reached = dominator_tree(region)
                erase_blocks([block for block in region.blocks if block not in reached])
                _join_chains(region)
                changed |= len(region.blocks) < count
        if changed:
            legalize(module)
    return changed


def _join_chains(region: Region) -> None:
    """Join each block to the one before it, if a plain `cf.br` from there is the only way in."""
    ways_in = Counter(target for block in region.blocks for target in block.terminator.successors)
    ends = [block.terminator for block in region.blocks]
    absorbed = {
        end.target: end
        for end in ends
        if isinstance(end, cf.BranchOp) and ways_in[end.target] == 1 and not end.attributes
    }
    joining = set(absorbed.values())
    for block in region.blocks:  # only the first block of a chain takes ops in, so that none moves twice
        while block not in absorbed and block.terminator in joining:
            absorb_successor(block.terminator)
    erase_blocks(list(absorbed))
    for branch in absorbed.values():  # only now, since the IR is not valid while the emptied blocks are in it
        announce("block merging", branch)
