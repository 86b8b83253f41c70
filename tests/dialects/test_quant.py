import itertools

from shapedtypes.ir import IRError
from shapedtypes.syntax import parse_module
from shapedtypes.transforms import canonicalize

from ..mlir import assert_refused, assert_round_trips, mlir_each

WHOLE = "!quant.uniform<u8:f32, 0.5:3>"
AXIS = "!quant.uniform<i8:f32:1, {0.5, 2.0}>"
BLOCKS = "!quant.uniform<i8:f32:{1:2}, {{0.5, 2.0}}>"


def cast(name, source, target):
    return f"func.func @f(%x: {source}) {{\n  %y = quant.{name} %x {{note}} : {source} to {target}\n  return\n}}"


def test_casts_round_trip():
    assert_round_trips(
        [
            cast("qcast", "f32", WHOLE),
            cast("qcast", "f32", "!quant.any<i8:f32>"),
            cast("dcast", f"tensor<*x{AXIS}>", "tensor<*xf32>"),
            cast("scast", 'tensor<3x4xi8, "tag">', f"tensor<3x4x{BLOCKS}>"),
        ]
    )


def test_errors_say_what_does_not_fit():
    assert_refused(
        [
            (cast("dcast", WHOLE, "f16"), "the quantized type calls for f32, not f16"),
            (cast("scast", WHOLE, WHOLE), "just one of them must be quantized"),
            (cast("qcast", "tensor<?xf32>", f"tensor<2x{WHOLE}>"), "tensors of one shape"),
            (cast("qcast", "f32", AXIS), "need a tensor that has those dims"),
            (cast("scast", f"tensor<2x3x{AXIS}>", "tensor<2x3xi8>"), "to have shape ?x2, not 2x3"),
            (cast("scast", f"tensor<2x{AXIS}>", "tensor<2xi8>"), "do not fit the shape 2"),
        ]
    )


def test_the_verifier_takes_what_mlirs_does():
    shapes = (
        "{}",
        "tensor<*x{}>",
        "tensor<2x{}>",
        "tensor<3x2x{}>",
        "tensor<?x4x{}>",
        "tensor<0x4x{}>",
        "tensor<1x?x1x{}>",
    )
    cases = [
        cast(name, *[shape.format(element) for element in (plain, quantized)[::way]])
        for name, plain, quantized, shape, way in itertools.product(
            ["qcast", "dcast", "scast"], ["f32", "i8", "ui8", "i16"], [WHOLE, AXIS, BLOCKS], shapes, [1, -1]
        )
    ]
    for text, output in zip(cases, mlir_each(cases), strict=True):
        try:
            parse_module(text)
        except IRError:
            assert not output, text
        else:
            assert output, text


def test_a_storage_cast_and_its_inverse_fold_away_but_a_quantization_does_not():
    module = parse_module(f"""func.func @f(%n: i8, %x: f32) -> (i8, f32) {{
      %q = quant.scast %n : i8 to {WHOLE}
      %m = quant.scast %q : {WHOLE} to i8
      %r = quant.qcast %x : f32 to {WHOLE}
      %y = quant.dcast %r : {WHOLE} to f32
      return %m, %y : i8, f32
    }}""")
    canonicalize(module)
    assert [op.name for op in module.walk() if op.name.startswith("quant.")] == ["quant.qcast", "quant.dcast"]
