"""The command line of `shapedtypes-opt`, apart from its passes, in each spelling that `mlir-opt` takes."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator, Sequence

from .common import BOOLEANS, Arguments, UsageError
from .reading import add_via_option

MARKER = "// -----"
# `--check=partial` is a switch of its own. A `--check` that may take a value would take the file after it.
_SWITCHES = {
    "--version": "show the version",
    "--check": "run each function before and after the passes, and fail if they differ or a changed one cannot be run",
    "--check=partial": "likewise, but accept changes to what cannot be run",
    "--check=prove": "likewise, and fail unless each changed function is proved to compute the same",
    "--report": "say what each pass rewrote, and why ops kept a unit dim or a loaded pattern left them",
    "--diff": "show what each pass changed",
    "--verify-diagnostics": "succeed if the diagnostics are those that the expected-* comments name",
    "--verify-diagnostics=only-expected": "likewise, but accept other diagnostics too",
    "--split-input-file": f"treat each part between lines of '{MARKER}' as a file of its own",
    "--mlir-print-ir-before-all": "show the program before each pass",
    "--mlir-print-ir-after-all": "show the program after each pass",
    "--mlir-print-ir-after-change": "show it after a pass only if that changed it",
    "--mlir-print-ir-after-failure": "show it after a pass only if that failed",
    "--mlir-print-ir-module-scope": "show the whole module, also for a pass that runs on one function",
    "--mlir-timing": "show how long each step took",
    "--no-value-names": "keep no names, and number all values",
    "--mlir-print-op-generic": "write every op in generic form",
    "--mlir-print-local-scope": "write aliases out where they are used",
    "--mlir-print-debuginfo": "write locations",
    "--allow-unregistered-dialect": "accepted for mlir-opt's sake: other dialects always pass through",
    "--mlir-disable-threading": "likewise: there is only one thread",
    "--verify-each": "likewise: the program is always verified after each pass",
}
_SAME_AS = {"--verify-diagnostics=all": "--verify-diagnostics", "--verify-diagnostics=": "--verify-diagnostics"}
_PASS_LISTS = {
    "--mlir-print-ir-before": "show the program before these passes",
    "--mlir-print-ir-after": "show the program after these passes",
}
_LIMITS = {
    "--mlir-elide-elementsattrs-if-larger": "leave out constants of more than N elements",
    "--mlir-elide-resource-strings-if-larger": "leave out resources of more than N characters",
}
FLAGS = ["--help", "--load", "--via", "--pass-pipeline", *_SWITCHES, *_PASS_LISTS, *_LIMITS]


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    usage = "%(prog)s [FILE|-] [-o OUT] [passes] [options]"
    parser = Arguments("shapedtypes-opt", usage, description, allow_abbrev=False, add_help=False)
    parser.add_argument("file", nargs="?", default="-", help="the input; by default, standard input")
    parser.add_argument("-o", dest="output", default="-", metavar="OUT", help="the output, replaced only on success")
    parser.add_argument("-h", "--help", action="store_true", help="list the options and the passes")
    parser.add_argument("--load", action="append", default=[], metavar="FILE.py", help="add a file's ops and passes")
    add_via_option(parser)
    example = "'builtin.module(func.func(cse), inline{max-ops=10})'"
    parser.add_argument("--pass-pipeline", "-p", action="append", default=[], metavar="TEXT", help=f"as in {example}")
    for flag, text in _SWITCHES.items():
        parser.add_argument(flag, dest=re.sub("[-=]", "_", flag.removeprefix("--")), action="store_true", help=text)
    for flag, text in _PASS_LISTS.items():
        parser.add_argument(flag, action="extend", type=_names, default=[], metavar="PASS,...", help=text)
    for flag, text in _LIMITS.items():
        parser.add_argument(flag, type=_count, metavar="N", help=text)
    return parser


def _names(text: str) -> list[str]:
    return text.split(",")


def _count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,20}", text):
        raise argparse.ArgumentTypeError(f"must be a whole number, not {text!r}")
    return int(text)


def parse_arguments(parser: argparse.ArgumentParser, arguments: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
    """The options, and the flags that are left, which should name passes."""
    ours: list[str] = []
    others: list[str] = []
    for argument in _plain(arguments):
        # argparse would take a flag that it does not know for a file, if there is a space in it.
        is_other = argument.startswith("--") and argument != "--" and argument.partition("=")[0] not in FLAGS
        (others if is_other and "--" not in ours else ours).append(argument)
    options, left = parser.parse_known_args(ours)
    return options, [*others, *left]


def _plain(arguments: Sequence[str]) -> Iterator[str]:
    """Users of mlir-opt write `-cse` for `--cse`, and `--flag=true` or `--flag=0` for a switch."""
    for argument in arguments:
        if re.match(r"-[a-z][a-z0-9-]{2,}(=|$)", argument):
            argument = f"-{argument}"
        argument = _SAME_AS.get(argument, argument)
        flag, has_value, value = argument.partition("=")
        if not has_value or flag not in _SWITCHES or argument in _SWITCHES:
            yield argument
        elif value not in BOOLEANS:
            known = " and ".join([switch for switch in _SWITCHES if switch.partition("=")[0] == flag])
            raise UsageError(f"unknown option {argument}; there {'are' if ' ' in known else 'is'} {known}")
        elif BOOLEANS[value]:
            yield flag
