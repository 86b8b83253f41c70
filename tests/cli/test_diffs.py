from hypothesis import given
from hypothesis import strategies as st

from shapedtypes.cli.diffs import unified_diff

LINES = st.lists(st.sampled_from("abcdefghijklmnop"), max_size=30)


@given(LINES, LINES)
def test_the_hunks_turn_the_old_text_into_the_new(old, new):
    patched, at = [], 0
    for line in unified_diff(old, new):
        if line[0] == "@":
            start = int(line[4:].partition(",")[0]) - 1
            patched, at = patched + old[at:start], start
        if line[0] in " -":
            assert old[at] == line[1:]
            at += 1
        if line[0] in " +":
            patched.append(line[1:])
    assert patched + old[at:] == new


def test_only_the_lines_around_a_change_are_shown():
    old = [str(n) for n in range(1000)]
    assert list(unified_diff(old, old[:500] + old[501:])) == [
        "@@ -498,7 +498,6 @@",
        " 497",
        " 498",
        " 499",
        "-500",
        " 501",
        " 502",
        " 503",
    ]
