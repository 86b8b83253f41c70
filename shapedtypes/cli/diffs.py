"""`--diff`: a unified diff that stays quick on long programs, where `difflib` alone takes quadratic time."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher

_LARGEST_SEARCH = 250_000  # pairs of lines between two anchors; more are shown as replaced outright


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The most lines that stand once in each text and in the same order, by patience sorting."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if new_counts[line] == old_counts[line] == 1}
    tops: list[int] = []
    earlier: dict[int, tuple[int, int]] = {}
    for at, place in [(at, places[line]) for at, line in enumerate(old) if line in places]:
        pile = bisect_left(tops, place)
        earlier[place] = at, tops[pile - 1] if pile else -1
        tops[pile : pile + 1] = [place]
    chain, place = [], tops[-1] if tops else -1
    while place >= 0:
        chain.append((earlier[place][0], place))
        place = earlier[place][1]
    return chain[::-1]


def _matches(old: Sequence[str], new: Sequence[str]) -> list[Match]:
    found: list[Match] = []
    a = b = 0
    for end_a, end_b in [*_anchors(old, new), (len(old), len(new))]:
        is_small = 0 < (end_a - a) * (end_b - b) <= _LARGEST_SEARCH
        between = SequenceMatcher(None, old[a:end_a], new[b:end_b]).get_matching_blocks()[:-1] if is_small else []
        for match in [*[Match(a + i, b + j, size) for i, j, size in between], Match(end_a, end_b, end_a < len(old))]:
            last = found[-1] if found and match.size else None
            if last and (last.a + last.size, last.b + last.size) == match[:2]:
                found[-1] = Match(last.a, last.b, last.size + match.size)
            else:
                found.append(match)
        a, b = end_a + 1, end_b + 1
    return found


def unified_diff(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """The hunks, without the two lines that name the files."""

    class Matcher(SequenceMatcher[str]):
        def get_matching_blocks(self) -> list[Match]:
            return _matches(old, new)

    for hunk in Matcher().get_grouped_opcodes():
        (_, a, _, b, _), (_, _, end_a, _, end_b) = hunk[0], hunk[-1]
        yield f"@@ -{a + 1},{end_a - a} +{b + 1},{end_b - b} @@"
        for kind, a, end_a, b, end_b in hunk:
            yield from [(" " if kind == "equal" else "-") + line for line in old[a:end_a]]
            yield from ["+" + line for line in new[b:end_b] if kind != "equal"]
