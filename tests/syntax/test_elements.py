import pytest

from shapedtypes import InvalidTypeError, parse_attribute
from shapedtypes.syntax import parse_module, print_ir

from ..mlir import assert_round_trips

TRUE = {"i1": 1, "ui1": 1, "si1": -1}


@pytest.mark.parametrize(("bit", "true"), TRUE.items())
def test_one_bit_integers_are_packed_in_hexadecimal(bit, true):
    assert parse_attribute(f'dense<"0x05"> : tensor<4x{bit}>').values == (true, 0, true, 0)
    assert parse_attribute(f'dense<"0x01"> : tensor<4x{bit}>').values == (true, 0, 0, 0)
    assert parse_attribute(f'dense<"0x02"> : tensor<1x{bit}>').values == (true,)
    long = parse_attribute(f"dense<{[true, 0] * 52}> : tensor<104x{bit}>")
    assert str(long) == f'dense<"0x{"55" * 13}"> : tensor<104x{bit}>'
    with pytest.raises(InvalidTypeError, match="takes 3 bytes, not 1"):
        parse_attribute(f'dense<"0x01"> : tensor<20x{bit}>')


@pytest.mark.parametrize("bit", ["ui1", "si1"])
def test_stored_text_with_a_byte_for_each_bit_opens(bit):
    assert parse_attribute(f'dense<"0x{"0100" * 52}"> : tensor<104x{bit}>').values == (TRUE[bit], 0) * 52


def test_mlir_reads_the_same_bits():
    forms = ['dense<"0x05"> : tensor<4x{}>', f'dense<"0x{"35" * 13}"> : tensor<104x{{}}>', "array<{}: true, false>"]
    assert_round_trips([f"module attributes {{a.x = {form.format(bit)}}} {{}}" for form in forms for bit in TRUE])


def test_no_type_follows_the_initial_value_of_a_global_however_long():
    numbers = list(range(300))
    values = [f"dense<{numbers}>", f"sparse<{[[n] for n in numbers]}, {numbers}>", f"dense_resource<{'r' * 1000}>"]
    cases = [f"memref.global @g : memref<300xi32> = {value}" for value in values]
    assert not [case for case in cases if "tensor" in print_ir(parse_module(case))]
    assert_round_trips(cases)


def test_a_global_keeps_the_type_of_its_initial_value():
    value = 'dense<1> : tensor<2xi8, "tag">'
    text = f'"memref.global"() <{{initial_value = {value}, sym_name = "g", type = memref<2xi8>}}> : () -> ()'
    assert value in print_ir(parse_module(text))
