"""MLIR 22 as a peer in tests. A test that calls it is skipped where it is not installed."""

import os
import re
import shutil

import pytest

from shapedtypes.ir import IRError
from shapedtypes.syntax import parse_module, print_ir
from tools.fuzz.toolchain import Failure, find_tool, optimize_each, run_capped


def tool(name):
    try:
        return find_tool(name)
    except FileNotFoundError as error:
        reason = str(error)
    missing(reason)


def missing(reason):
    (pytest.fail if os.environ.get("SHAPEDTYPES_REQUIRE_PEERS") else pytest.skip)(reason)


def mlir_opt(text, *flags):
    """What `mlir-opt` prints for a program that it must accept."""
    run = run_capped([tool("mlir-opt"), "--allow-unregistered-dialect", "--mlir-disable-threading", *flags], text)
    assert run.returncode == 0, f"{run.stderr}\n{text}"
    return run.stdout


def peer_output(name, text, *flags):
    """Likewise for another tool, such as `iree-opt`. These are large, so even CI may be without them."""
    if not shutil.which(name):
        pytest.skip(f"{name} is not on PATH")
    run = run_capped([name, *flags], text)
    assert run.returncode == 0, f"{run.stderr}\n{text}"
    return run.stdout


def mlir_each(cases, *flags):
    """What `mlir-opt` prints for each program, in one run: "" where it refuses one, and None where it crashes."""
    tool("mlir-opt")
    outputs = optimize_each(cases, ["--allow-unregistered-dialect", *flags])
    return [(None if output.is_crash else "") if isinstance(output, Failure) else output for output in outputs]


def normal_forms(cases):
    """Generic form without names or aliases, which is equal exactly where the programs are."""
    return mlir_each(cases, "--mlir-print-op-generic", "--mlir-print-local-scope")


def assert_round_trips(cases):
    """Each valid program means the same to MLIR after we read and write it, in either form, and prints stably."""
    expected = normal_forms(cases)
    modules = [parse_module(case) for case in cases]
    custom = [print_ir(module) for module in modules]
    generic = [print_ir(module, generic=True) for module in modules]
    for case, wanted, text in zip(cases, expected, custom, strict=True):
        assert wanted, f"MLIR refuses this:\n{case}"
        assert print_ir(parse_module(text)) == text
    from_generic = [print_ir(parse_module(text)) for text in expected]
    found = normal_forms([*custom, *generic, *from_generic])
    for text, form, wanted in zip([*custom, *generic, *from_generic], found, expected * 3, strict=True):
        assert form == wanted, text


def assert_refused(cases):
    """`cases` pairs each invalid program with a part of our message for it. MLIR must refuse it too."""
    for text, message in cases:
        with pytest.raises(IRError, match=re.escape(message)):
            parse_module(text)
    for (text, _), output in zip(cases, mlir_each([text for text, _ in cases]), strict=True):
        assert not output, f"MLIR accepts this:\n{text}"
