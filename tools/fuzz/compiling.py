"""What programs print when MLIR compiles them, just as they stand. Many share one run of each tool."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .toolchain import LOWERING, Failure, failure_of, optimize_each, run_main

_END = "918273645546372819"  # printed after each program
_DECLARATION = re.compile(r"(?m)^  llvm\.func (?:\w+ )*(@\w+)\(.*(?<!\{)$")
_LEFT_OVER = re.compile(r'(?m)^ +(?:%\S+ = )?"?(?!llvm\.)([a-z]+\.[a-z_.]+)')


def numbers_in(printed: str) -> list[str]:
    """The sign of a zero does not count, since it may depend on the order of a sum."""
    return ["0" if number == "-0" else number for number in re.findall(r"[-+\w.]+", printed)]


def printed_by_each(programs: Sequence[str], first: Sequence[str] = ()) -> list[list[str] | Failure]:
    """The numbers that each program's `@main()` prints. The passes in `first` run before the lowering."""
    lowered = [_checked(text) for text in optimize_each(programs, [*first, *LOWERING], 5 + len(programs) // 8)]
    printed = iter(_run_each([text for text in lowered if isinstance(text, str)]))
    return [text if isinstance(text, Failure) else next(printed) for text in lowered]


def _checked(lowered: str | Failure) -> str | Failure:
    if isinstance(lowered, Failure):
        return Failure(f"mlir-opt: {lowered.reason}", lowered.is_crash)
    left = _LEFT_OVER.findall(lowered)
    if left or "unrealized_conversion_cast" in lowered:
        names = [name for name in left if name != "builtin.unrealized_conversion_cast"] or ["a cast"]
        return Failure(f"mlir-opt: did not lower {names[0]}")
    return lowered


def _run_each(modules: Sequence[str]) -> list[list[str] | Failure]:
    """A crash at run time names its program by what was printed. One in the compiler is found by halving."""
    if not modules:
        return []
    done = run_main(_linked(modules), seconds=5 + len(modules) // 8)
    started, *parts = done.stdout.split(f"{_END}\n")
    finished: list[list[str] | Failure] = [numbers_in(part) for part in parts[:-1]]
    if done.returncode == 0 and len(finished) == len(modules) and not started:
        return finished
    if len(modules) == 1:
        failure = failure_of(done)
        return [Failure(f"mlir-runner: {failure.reason}", failure.is_crash)]
    if parts and len(finished) < len(modules):
        count = len(finished)
        return finished + _run_each(modules[count : count + 1]) + _run_each(modules[count + 1 :])
    half = len(modules) // 2
    return _run_each(modules[:half]) + _run_each(modules[half:])


def _linked(modules: Sequence[str]) -> str:
    """One module, whose `@main` runs those of all the others in turn."""
    declarations = {
        "@printI64": "llvm.func @printI64(i64)",
        "@printNewline": "llvm.func @printNewline()",
        "@fflush": "llvm.func @fflush(!llvm.ptr) -> i32",
    }
    end = "llvm.call @end() : () -> ()"
    bodies, calls = [], [end]
    for n, module in enumerate(modules):
        shared = {found[1]: found[0] for found in _DECLARATION.finditer(module)}
        declarations |= shared
        body = _DECLARATION.sub("", module[module.index("module {") + len("module {") : module.rindex("}")])
        bodies.append(re.sub(r"@\w+", lambda name: name[0] if name[0] in shared else f"{name[0]}.{n}", body))  # noqa: B023
        calls += [f"llvm.call @main.{n}() : () -> ()", end]
    driver = f"""
        llvm.func @end() {{
          %end = llvm.mlir.constant({_END} : i64) : i64
          llvm.call @printI64(%end) : (i64) -> ()
          llvm.call @printNewline() : () -> ()
          %all = llvm.mlir.zero : !llvm.ptr
          %status = llvm.call @fflush(%all) : (!llvm.ptr) -> i32
          llvm.return
        }}
        llvm.func @main() {{"""
    return "\n".join([*declarations.values(), *bodies, driver, *calls, "llvm.return }"])
