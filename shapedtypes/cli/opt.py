"""`shapedtypes-opt`: read MLIR, run passes on it and write it out, with the habits of `mlir-opt`."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..ir import Operation, clone, handle_diagnostics
from ..ir.diagnostics import silenced
from ..ir.locations import Source
from ..syntax.files import Bytecode, Style, parse_source, print_pieces
from ..types.errors import ShapedTypesError
from .common import Timer, UsageError, loaded
from .errors import report
from .flags import FLAGS, MARKER, argument_parser, parse_arguments
from .output import open_output
from .process import run_as_process, run_command
from .reading import read_source, suggesting_via
from .streams import Writer, note, show

if TYPE_CHECKING:
    from ..rewrite import Pattern
    from .pipeline import Catalog, Step


class _Job:
    """What the command line asks to be done to a file, or to each of its parts."""

    def __init__(
        self, arguments: Sequence[str], options: argparse.Namespace, steps: Sequence[Step], patterns: Sequence[Pattern]
    ) -> None:
        self.arguments, self.options, self.steps, self.patterns = arguments, options, steps, patterns
        self.style = Style(
            options.mlir_print_op_generic,
            options.mlir_print_local_scope,
            options.mlir_print_debuginfo,
            options.mlir_elide_elementsattrs_if_larger,
            options.mlir_elide_resource_strings_if_larger,
        )

    def run(self) -> int:
        options = self.options
        source, failed = read_source(options.file), False
        parts = _parts(source) if options.split_input_file and isinstance(source, Source) else [source]
        verifies = options.verify_diagnostics or options.verify_diagnostics_only_expected
        with suppress(_PartFailed), open_output(options.output) as output:
            for number, part in enumerate(parts):
                if number:
                    output.write(f"{MARKER}\n".encode())
                failed |= not (self._verify_part(part, output) if verifies else self._report_part(part, output))
            if failed:
                raise _PartFailed
        return int(failed)

    def _report_part(self, part: Source | Bytecode, output: Writer) -> bool:
        with handle_diagnostics(lambda diagnostic: note(str(diagnostic))):
            return self._process(part, output, report)

    def _verify_part(self, part: Source | Bytecode, output: Writer) -> bool:
        from .expectations import Expectations

        text = part if isinstance(part, Source) else Source(part.name, "")
        expectations = Expectations(text, only_expected=self.options.verify_diagnostics_only_expected)
        troubles = []

        def fail(error: ShapedTypesError) -> None:
            if not expectations.take_error(error):
                troubles.append(error)
                report(error)

        with handle_diagnostics(expectations.take):
            self._process(part, output, fail)
        complaints = expectations.complaints()
        for complaint in complaints:
            note(str(complaint))
        return not (complaints or troubles)

    def _process(self, part: Source | Bytecode, output: Writer, fail: Callable[[ShapedTypesError], None]) -> bool:
        """Returns whether the part was written. If not, `fail` was given each error."""
        options, timer = self.options, Timer()
        try:
            with timer.span("parse and verify"), suggesting_via("shapedtypes-opt", self.arguments):
                module = parse_source(part, verify=True, value_names=not options.no_value_names, via=options.via)
            before = clone(module) if options.check or options.check_partial or options.check_prove else None
            if (self.steps or options.report) and not self._run_passes(module, timer, fail):
                return False
            if before is not None:
                from .check import check

                with timer.span("check"), silenced():  # it may run the passes again, to find a culprit
                    partial = not (options.check or options.check_prove)
                    check(before, module, self.steps, partial=partial, prove=options.check_prove)
            with timer.span("print"):
                for piece in print_pieces(module, self.style, options.via):
                    output.write(piece.encode("utf-8", "surrogateescape"))
                output.write(b"\n")
        except ShapedTypesError as error:
            fail(error)
            return False
        if options.mlir_timing:
            timer.report()
        return True

    def _run_passes(self, module: Operation, timer: Timer, fail: Callable[[ShapedTypesError], None]) -> bool:
        from .reports import Report
        from .runner import Dumps, Runner

        options, names = self.options, {str(step) for step in self.steps}
        only_changed, only_failed = options.mlir_print_ir_after_change, options.mlir_print_ir_after_failure
        before = names if options.mlir_print_ir_before_all else options.mlir_print_ir_before
        after = names if options.mlir_print_ir_after_all else options.mlir_print_ir_after
        if (only_changed or only_failed) and not after:
            after = names
        dumps = Dumps(before, after, only_changed, only_failed, options.mlir_print_ir_module_scope, options.diff)
        summary = Report(module, self.steps, self.patterns) if options.report else None
        if not Runner(dumps, self.style, timer, summary, fail).run(module, self.steps):
            return False
        if summary is not None:
            summary.say()
        return True


class _PartFailed(Exception):
    """The errors are reported, and what remains is to leave the output file as it was."""


def _parts(source: Source) -> Iterator[Source]:
    start, line = 0, 1
    for marker in re.finditer(rf"(?<![^\r\n])[ \t]*{MARKER}[ \t]*(?![^\r\n])", source.text):
        yield Source(source.name, source.text[start : marker.start()], line)
        start, line = marker.end(), source.locate(marker.start()).line
    yield Source(source.name, source.text[start:], line)


def _steps(catalog: Catalog, options: argparse.Namespace, flags: Sequence[str]) -> list[Step]:
    steps = [catalog.parse_flag(flag, FLAGS) for flag in flags]
    for name in options.mlir_print_ir_before:
        catalog.check_name(name, "--mlir-print-ir-before")
    for name in options.mlir_print_ir_after:
        catalog.check_name(name, "--mlir-print-ir-after")
    if not options.pass_pipeline:
        return steps
    if steps or len(options.pass_pipeline) > 1:
        other = f"--{steps[0]}" if steps else "another"
        raise UsageError(f"--pass-pipeline cannot be used with {other}; put all passes into the one pipeline")
    return catalog.parse_pipeline(options.pass_pipeline[0])


def _run(arguments: Sequence[str]) -> int:
    parser = argument_parser(__doc__)
    options, flags = parse_arguments(parser, arguments)
    if options.version:
        from importlib.metadata import version

        show(f"shapedtypes-opt {version('shapedtypes')}, for the text of MLIR 22")
        return 0
    if not (flags or options.pass_pipeline or options.load or options.help):
        return _Job(arguments, options, [], []).run()
    from .pipeline import Catalog

    with loaded(options.load) as modules:
        catalog = Catalog(modules)
        if options.help:
            show(f"{parser.format_help()}\n{catalog.describe()}")
            return 0
        return _Job(arguments, options, _steps(catalog, options, flags), catalog.patterns).run()


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status for these arguments, by default those of the process."""
    return run_command(lambda: _run(sys.argv[1:] if arguments is None else arguments))


def script() -> int:
    return run_as_process(main)


if __name__ == "__main__":
    sys.exit(script())
