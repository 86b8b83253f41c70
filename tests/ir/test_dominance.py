import random

from shapedtypes.ir.dominance import dominator_tree
from shapedtypes.syntax import parse_module


def reached(entry, without):
    found, pending = set(), [entry]
    while pending:
        block = pending.pop()
        if block is not without and block not in found:
            found.add(block)
            pending += block.successors
    return found


def test_a_block_dominates_those_that_cannot_be_reached_without_it():
    rng = random.Random(0)
    for _ in range(200):
        count = rng.randint(2, 14)
        targets = [", ".join(f"^b{rng.randrange(1, count)}" for _ in range(rng.randint(1, 3))) for _ in range(count)]
        blocks = "".join(f'^b{n}: "my.jump"()[{listed}] : () -> ()\n' for n, listed in enumerate(targets))
        (region,) = parse_module(f'"my.graph"() ({{{blocks}}}) : () -> ()').body.block.first.regions
        tree, below = dominator_tree(region), {}
        assert tree.keys() == reached(region.block, None)
        for block in reversed(tree):
            below[block] = {block}.union(*[below[child] for child in tree[block]])
            assert below[block] == tree.keys() - reached(region.block, block)
