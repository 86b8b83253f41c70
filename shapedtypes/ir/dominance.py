"""Which blocks of a region every path to another must go through."""

from __future__ import annotations

from .blocks import Block, Region


def dominator_tree(region: Region) -> dict[Block, list[Block]]:
    """For each block that the entry can reach, in reverse postorder, the blocks that it immediately dominates."""
    numbers, parents, postorder = {region.block: 0}, [0], []
    sources: list[list[int]] = [[]]
    stack = [(region.block, iter(region.block.successors))]
    while stack:
        block, rest = stack[-1]
        target = next(rest, None)
        if target is None:
            postorder.append(stack.pop()[0])
        elif target in numbers:
            sources[numbers[target]].append(numbers[block])
        else:
            numbers[target] = len(numbers)
            parents.append(numbers[block])
            sources.append([numbers[block]])
            stack.append((target, iter(target.successors)))
    preorder, dominators = list(numbers), _immediate_dominators(parents, sources)
    tree: dict[Block, list[Block]] = {block: [] for block in reversed(postorder)}
    for block in list(tree)[1:]:
        tree[preorder[dominators[numbers[block]]]].append(block)
    return tree


def _immediate_dominators(parents: list[int], sources: list[list[int]]) -> list[int]:
    """Lengauer and Tarjan's algorithm, in O(m log n). Nodes are numbered in the preorder of a depth-first search."""
    count = len(parents)
    semi, best, dominators = list(range(count)), list(range(count)), [0] * count
    links: dict[int, int] = {}  # from each finished node to an ancestor; `best` has the least `semi` on that way
    waiting: dict[int, list[int]] = {}

    def least(start: int) -> int:
        path, node = [], start
        while links.get(node) in links:
            path.append(node)
            node = links[node]
        for node in reversed(path):
            best[node] = min(best[node], best[links[node]], key=semi.__getitem__)
            links[node] = links[links[node]]
        return best[start]

    for node in range(count - 1, 0, -1):
        semi[node] = min([semi[least(source)] for source in sources[node]])
        waiting.setdefault(semi[node], []).append(node)
        links[node] = parents[node]
        for below in waiting.pop(parents[node], ()):
            found = least(below)
            dominators[below] = found if semi[found] < semi[below] else parents[node]
    for node in range(1, count):
        if dominators[node] != semi[node]:
            dominators[node] = dominators[dominators[node]]
    return dominators
