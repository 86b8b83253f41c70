"""Which blocks of a region every path to another must go through."""

from __future__ import annotations

from .blocks import Block, Region


def dominator_tree(region: Region) -> dict[Block, list[Block]]:
    """For each block that the entry can reach, the blocks that it immediately dominates.

    This is Cooper, Harvey and Kennedy's iteration over reverse postorder.
    """
    entry = region._blocks[0]
    postorder: dict[Block, int] = {}
    predecessors: dict[Block, list[Block]] = {entry: []}
    stack = [(entry, iter(entry.successors))]
    while stack:
        block, rest = stack[-1]
        if (target := next(rest, None)) is None:
            postorder[block] = len(postorder)
            stack.pop()
        elif target in predecessors:
            predecessors[target].append(block)
        else:
            predecessors[target] = [block]
            stack.append((target, iter(target.successors)))
    parents, changed = {entry: entry}, True
    while changed:
        changed = False
        for block in list(postorder)[-2::-1]:
            common, *others = [source for source in predecessors[block] if source in parents]
            passed: set[Block] = set()  # all below `common`, so a block with many predecessors costs one climb
            for other in others:
                while other is not common and other not in passed:
                    if postorder[other] < postorder[common]:
                        passed.add(other)
                        other = parents[other]
                    else:
                        common = parents[common]
            changed |= parents.get(block) is not common
            parents[block] = common
    tree: dict[Block, list[Block]] = {block: [] for block in reversed(postorder)}
    for block in list(tree)[1:]:
        tree[parents[block]].append(block)
    return tree
