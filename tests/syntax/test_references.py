"""Resources and `distinct` ids keep their meaning wherever they stand."""

import pickle
import re

import pytest

from shapedtypes import Attribute, DialectAttr, DistinctAttr, OpaqueAttr, parse_attribute, parse_type
from shapedtypes.dialects import func
from shapedtypes.ir import clone
from shapedtypes.syntax import parse_module, print_ir

from ..mlir import assert_round_trips


class Holder(DialectAttr, name="references.holder"):
    held: Attribute


def with_blob(attribute, data="0102", above=""):
    section = f'{{-# dialect_resources: {{ builtin: {{ r: "0x01000000{data}" }} }} #-}}'
    return f"{above}\nfunc.func private @f{data}() attributes {{a.x = {attribute}}}\n{section}"


def first_function(text):
    return next(parse_module(text).walk(func.FuncOp))


RESOURCE = "dense_resource<r> : tensor<2xi8>"
PLACES = ["#a.b<{}>", "!a.b<{}>", "#a.b<[#a.c<{}>]>", "tensor<2x!a.b<{}>>", "#references.holder<attr<{}>>"]
COPIES = [lambda op: op, clone, lambda op: pickle.loads(pickle.dumps(op))]


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("use", [RESOURCE, "#alias"])
def test_a_resource_that_only_a_foreign_value_uses_is_kept(use, place, copy):
    module = parse_module(with_blob(place.format(use), above=f"#alias = {RESOURCE}"))
    assert 'r: "0x010000000102"' in print_ir(copy(module))


@pytest.mark.parametrize("place", PLACES)
def test_a_foreign_value_owns_its_blob(place):
    one, other = (
        first_function(with_blob(place.format(RESOURCE), data)).attributes["a.x"] for data in ("0102", "0304")
    )
    assert one is not other
    assert pickle.loads(pickle.dumps(one)) is one


@pytest.mark.parametrize("place", PLACES)
def test_blobs_of_one_name_from_two_files_stay_apart(place):
    module = parse_module(with_blob(place.format(RESOURCE)))
    module.body.block.add(clone(first_function(with_blob(place.format(RESOURCE), "0304"))))
    text = print_ir(module)
    assert re.findall(r"dense_resource<(\w+)>", text) == ["r", "r_1"]
    assert 'r: "0x010000000102"' in text and 'r_1: "0x010000000304"' in text


@pytest.mark.parametrize("copy", COPIES[1:])
def test_the_copy_of_a_function_keeps_the_resources_of_other_dialects(copy):
    section = '{-# dialect_resources: { a: { r: "0x0100000007" } } #-}'
    function = first_function("func.func private @f() attributes {a.x = #a.elements<r>}" + section)
    assert 'r: "0x0100000007"' in print_ir(copy(function))


def numbers(op):
    return [int(number) for number in re.findall(r"distinct\[(\d+)\]", print_ir(op))]


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("place", PLACES)
def test_distinct_ids_are_numbered_alike_inside_and_outside_foreign_values(place, copy):
    inside = [place.format(use) for use in ("distinct[0]<>", "distinct[0x7]<>", "#alias")]
    text = f"#alias = distinct[7]<>\nmodule attributes {{a.x = [distinct[7]<>, {', '.join(inside)}]}} {{}}"
    assert numbers(copy(parse_module(text))) == [0, 1, 0, 0]


def test_distinct_ids_from_two_files_stay_apart():
    text = "func.func private @{}() attributes {{a.x = #a.b<distinct[0]<>>}}"
    module = parse_module(text.format("f"))
    module.body.block.add(clone(first_function(text.format("g"))))
    assert numbers(module) == [0, 1]


def test_a_foreign_value_with_a_distinct_id_reads_back_as_itself():
    type = parse_type("!a.b<distinct[0]<>>")
    assert parse_type(str(type)) is type is not parse_type("!a.b<distinct[0]<>>")
    made = OpaqueAttr(f"#a.b<{DistinctAttr(1)}>")
    assert parse_attribute(str(made)) is made


def test_strings_and_longer_words_in_foreign_text_are_left_alone():
    attribute = '#a.b<"distinct[5]<> dense_resource<r>", indistinct[5]<>, distinct[5]>'
    text = print_ir(parse_module(with_blob(attribute)))
    assert attribute in text and "0x01" not in text


def test_mlir_reads_the_same_references():
    group = "#llvm.access_group<id = distinct[{}]<>>".format
    ids = f"module attributes {{a.x = distinct[1]<>, a.y = {group(0)}, a.z = {group(1)}}} {{}}"
    assert_round_trips([ids])
    assert_round_trips([with_blob(f'#dlti.map<"k" = {RESOURCE}>')])
