"""The libraries that are tried: xDSL, and each copy of MLIR's bindings that is installed."""

import os
from importlib import import_module
from io import StringIO

import pytest

COPIES = "jaxlib.mlir.ir", "mlir.ir", "iree.compiler.ir", "torch_mlir.ir"
IN_CI = "xdsl", "jaxlib"


def peer(name):
    if name.partition(".")[0] in IN_CI and os.environ.get("SHAPEDTYPES_REQUIRE_PEERS"):
        return import_module(name)
    return pytest.importorskip(name)


class Xdsl:
    dynamic = -(2**63)

    def __init__(self):
        self.context = peer("xdsl.context").Context(allow_unregistered=True)
        for name, load in peer("xdsl.dialects").get_all_dialects().items():
            self.context.register_dialect(name, load)
        self.context.load_registered_dialect("builtin")

    def _parser(self, text):
        return peer("xdsl.parser").Parser(self.context, text)

    def type(self, text):
        return self._parser(text).parse_type()

    def attribute(self, text):
        return self._parser(text).parse_attribute()

    def module(self, text):
        return self._parser(text).parse_module()

    def text(self, module):
        stream = StringIO()
        peer("xdsl.printer").Printer(stream).print_op(module)
        return stream.getvalue()


class Bindings:
    def __init__(self, name):
        self.ir = peer(name)
        self.dynamic, self.context = self.ir.ShapedType.get_dynamic_size(), self.ir.Context()
        self.context.allow_unregistered_dialects = True

    def type(self, text):
        return self.ir.Type.parse(text, self.context)

    def attribute(self, text):
        return self.ir.Attribute.parse(text, self.context)

    def module(self, text):
        return self.ir.Module.parse(text, self.context)

    def text(self, module):
        return str(module)
