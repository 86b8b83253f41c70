"""A function before and after a rewrite, written as one text in which `«a|b»` is `a` before and `b` after."""

import re

from shapedtypes.checking import compare
from shapedtypes.checking.programs import functions_of
from shapedtypes.checking.proof import prove
from shapedtypes.checking.runs import Pair
from shapedtypes.checking.search import QUICK, Search
from shapedtypes.syntax import parse_module


def function(arguments, type, *lines):
    """`F` and `I` stand for small vectors of `f32` and `i8`."""
    text = "\n".join([f"func.func @f({arguments}) -> {type} {{", *lines, f"return %r : {type}", "}"])
    return re.sub(r"\bI\b", "vector<4xi8>", re.sub(r"\bF\b", "vector<4xf32>", text))


def sides(text):
    return [re.sub(r"«(.*?)\|(.*?)»", side, text, flags=re.DOTALL) for side in (r"\1", r"\2")]


def verdict(text, **options):
    return compare(*map(parse_module, sides(text)), **{"effort": 3 * QUICK, **options}).verdicts["f"]


def proof_alone(text):
    """Without the search, which would stop a wrong rewrite before the proof could pass it."""
    old, new = (functions_of(parse_module(side))["f"] for side in sides(text))
    search = Search("f", Pair(old, old), 0, QUICK)
    assert search.run() is None
    return prove(Pair(old, new), search.trials, 0, QUICK)
