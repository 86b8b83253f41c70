"""Orders of the nodes of a directed graph, which is a mapping from each node to those it leads to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypeVar

_N = TypeVar("_N")


def postorder(graph: Mapping[_N, Iterable[_N]], start: _N, seen: set[_N]) -> list[_N]:
    """The nodes that `start` reaches, each after those it leads to but for cycles. It skips and extends `seen`."""
    if start in seen:
        return []
    seen.add(start)
    order, stack = [], [(start, iter(graph[start]))]
    while stack:
        for node in stack[-1][1]:
            if node not in seen:
                seen.add(node)
                stack.append((node, iter(graph[node])))
                break
        else:
            order.append(stack.pop()[0])
    return order


def reversed_graph(graph: Mapping[_N, Iterable[_N]]) -> dict[_N, list[_N]]:
    sources: dict[_N, list[_N]] = {node: [] for node in graph}
    for node, targets in graph.items():
        for target in targets:
            sources[target].append(node)
    return sources


def components(graph: Mapping[_N, Iterable[_N]]) -> list[list[_N]]:
    """The groups of nodes that all reach each other, each after the groups it leads to. This is Kosaraju's method."""
    sources, seen = reversed_graph(graph), set[_N]()
    order = [found for node in graph for found in postorder(sources, node, seen)]
    seen.clear()
    return [group for node in reversed(order) if (group := postorder(graph, node, seen))]
