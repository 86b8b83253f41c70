import re

import pytest

from shapedtypes.interpreter import UndefinedBehaviorError
from tests.running import assert_prints_as_mlir, compute

ANY = "memref<?x?xi32, strided<[?, ?], offset: ?>>"
GLOBALS = """
memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global "private" @counter : memref<i32> = dense<7>
"""
PRELUDE = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %nine = arith.constant -9 : i32
  %table = memref.get_global @table : memref<2x3xi32>
  %m = memref.alloc() : memref<2x3xi32>
  memref.copy %table, %m : memref<2x3xi32> to memref<2x3xi32>
"""
SHOW = f"""
func.func @show(%m: {ANY}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
    : {ANY} -> memref<i32>, index, index, index, index, index
  %columns = memref.dim %m, %c1 : {ANY}
  vector.print %offset : index
  vector.print %strides#0 : index
  vector.print %strides#1 : index
  scf.for %i = %c0 to %sizes#0 step %c1 {{
    scf.for %j = %c0 to %columns step %c1 {{
      %e = memref.load %m[%i, %j] : {ANY}
      vector.print %e : i32
    }}
  }}
  return
}}
"""
FLAT = "%p = memref.collapse_shape %m [[0, 1]] : memref<2x3xi32> into memref<6xi32>\n"
VIEWS = [
    "%r = memref.subview %m[0, 2] [2, 2] [1, -2] : memref<2x3xi32> to memref<2x2xi32, strided<[3, -2], offset: 2>>",
    "%r = memref.transpose %m (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>",
    FLAT + "%r = memref.expand_shape %p [[0, 1]] output_shape [3, 2] : memref<6xi32> into memref<3x2xi32>",
    """%p = memref.subview %m[1, 0] [1, 3] [1, 1] : memref<2x3xi32> to memref<3xi32, strided<[1], offset: 3>>
       %r = memref.reinterpret_cast %p to offset: [%c1], sizes: [2, 2], strides: [1, 2]
         : memref<3xi32, strided<[1], offset: 3>> to memref<2x2xi32, strided<[1, 2], offset: ?>>""",
    """%p = memref.alloca() : memref<2xindex>
       memref.store %c3, %p[%c0] : memref<2xindex>
       memref.store %c2, %p[%c1] : memref<2xindex>
       %r = memref.reshape %m(%p) : (memref<2x3xi32>, memref<2xindex>) -> memref<?x?xi32>""",
    FLAT
    + """%q = memref.alloc() : memref<6xi32>
       memref.copy %p, %q : memref<6xi32> to memref<6xi32>
       %s = memref.realloc %q(%c4) : memref<6xi32> to memref<?xi32>
       %r = memref.expand_shape %s [[0, 1]] output_shape [%c2, 2] : memref<?xi32> into memref<?x2xi32>""",
    """%bytes = memref.alloc() : memref<28xi8>
       %p = memref.view %bytes[%c4][] : memref<28xi8> to memref<2x3xi32>
       memref.copy %m, %p : memref<2x3xi32> to memref<2x3xi32>
       %byte = arith.constant 1 : i8
       %c9 = arith.constant 9 : index
       memref.store %byte, %bytes[%c9] : memref<28xi8>
       %r = memref.view %bytes[%c4][%c3] : memref<28xi8> to memref<?x2xi32>""",
    """%old = memref.generic_atomic_rmw %m[%c0, %c0] : memref<2x3xi32> {
       ^bb0(%v: i32):
         %w = arith.subi %nine, %v : i32
         memref.atomic_yield %w : i32
       }
       vector.print %old : i32
       %r = memref.assume_alignment %m, 4 : memref<2x3xi32>""",
    *[
        f"""%old = memref.atomic_rmw {kind} %nine, %m[%c0, %c2] : (i32, memref<2x3xi32>) -> i32
            vector.print %old : i32
            %r = memref.cast %m : memref<2x3xi32> to memref<?x3xi32>"""
        for kind in ("addi", "andi", "assign", "maxs", "maxu", "mins", "minu", "ori", "xori")
    ],
]


def test_views_alias_their_buffer_as_in_mlirs_compiled_code():
    functions = [
        f"""func.func @f{n}() {{ {PRELUDE} {lines}
          %any = memref.cast %r : {lines[lines.rindex("memref<") :]} to {ANY}
          memref.store %nine, %any[%c1, %c1] : {ANY}
          func.call @show(%any) : ({ANY}) -> ()
          %whole = memref.cast %m : memref<2x3xi32> to {ANY}
          func.call @show(%whole) : ({ANY}) -> ()
          %counter = memref.get_global @counter : memref<i32>
          %count = memref.atomic_rmw addi %nine, %counter[] : (i32, memref<i32>) -> i32
          vector.print %count : i32
          return }}"""
        for n, lines in enumerate(VIEWS)
    ]
    calls = [f"func.call @f{n}() : () -> ()" for n in range(len(VIEWS))]
    assert_prints_as_mlir("\n".join([GLOBALS, SHOW, *functions, "func.func @main() {", *calls, "return }"]))


def results_of(lines, types="()"):
    return compute(f"{GLOBALS} func.func @f() -> {types} {{ {PRELUDE} {lines} }}")


def test_an_element_that_was_never_written_is_poison_and_stays_so_through_a_copy():
    lines = """%a = memref.alloc(%c2)[%c3, %c2] : memref<?xi32, strided<[?], offset: ?>>
      %b = memref.alloca() : memref<2xi32>
      memref.store %nine, %b[%c0] : memref<2xi32>
      memref.store %nine, %a[%c1] : memref<?xi32, strided<[?], offset: ?>>
      memref.copy %a, %b : memref<?xi32, strided<[?], offset: ?>> to memref<2xi32>
      %t = bufferization.to_tensor %b : memref<2xi32> to tensor<2xi32>
      %base, %offset, %size, %stride = memref.extract_strided_metadata %a
        : memref<?xi32, strided<[?], offset: ?>> -> memref<i32>, index, index, index
      return %t, %offset, %stride : tensor<2xi32>, index, index"""
    assert results_of(lines, "(tensor<2xi32>, index, index)") == [[None, -9], 3, 2]


def test_a_tensor_does_not_see_later_writes_to_its_buffer():
    lines = """%t = bufferization.to_tensor %m : memref<2x3xi32> to tensor<2x3xi32>
      %b = bufferization.to_buffer %t : tensor<2x3xi32> to memref<2x3xi32>
      memref.store %nine, %b[%c0, %c0] : memref<2x3xi32>
      %u = bufferization.to_tensor %b : memref<2x3xi32> to tensor<2x3xi32>
      %v = bufferization.alloc_tensor() copy(%u) : tensor<2x3xi32>
      bufferization.materialize_in_destination %v in writable %m : (tensor<2x3xi32>, memref<2x3xi32>) -> ()
      return %t, %m : tensor<2x3xi32>, memref<2x3xi32>"""
    assert results_of(lines, "(tensor<2x3xi32>, memref<2x3xi32>)") == [[[1, 2, 3], [4, 5, 6]], [[-9, 2, 3], [4, 5, 6]]]


def test_only_views_of_one_allocation_have_the_same_address():
    asked = [
        f"%{name}_at = memref.extract_aligned_pointer_as_index %{name} : memref<{shape}xi32> -> index"
        for name, shape in (("m", "2x3"), ("p", "6"), ("table", "2x3"))
    ]
    lines = FLAT + "\n".join(asked) + "\nreturn %m_at, %p_at, %table_at : index, index, index"
    whole, view, other = results_of(lines, "(index, index, index)")
    assert whole == view != other


FREE = "memref.dealloc %m : memref<2x3xi32>\n"
GAPS = f"""%s = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<2x3xi32> to memref<2x2xi32, strided<[3, 1]>>
           %any = memref.cast %s : memref<2x2xi32, strided<[3, 1]>> to {ANY}\n"""


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("%e = memref.load %m[%c0, %c3] : memref<2x3xi32>", "out of bounds at [0, 3] in shape 2x3"),
        (GAPS + f"memref.store %nine, %any[%c0, %c2] : {ANY}", "out of bounds at [0, 2] in shape 2x2"),
        (FLAT + FREE + "%e = memref.load %p[%c0] : memref<6xi32>", "after its memory was freed"),
        (FREE + FREE, "a second time"),
        ("memref.dealloc %table : memref<2x3xi32>", "frees constant memory"),
        ("memref.store %nine, %table[%c0, %c0] : memref<2x3xi32>", "writes to a constant"),
        (
            """%a = memref.alloca_scope -> (memref<i32>) {
                 %b = memref.alloca() : memref<i32>
                 memref.alloca_scope.return %b : memref<i32>
               }
               memref.store %nine, %a[] : memref<i32>""",
            "after its memory was freed",
        ),
        (GAPS + f"%r = memref.cast %any : {ANY} to memref<?x?xi32>", "stride 3 in dim 0"),
        (GAPS + f"%r = memref.cast %any : {ANY} to memref<?x?xi32, strided<[?, ?], offset: 1>>", "at offset 0"),
        (GAPS + f"%r = memref.cast %any : {ANY} to memref<2x3xi32>", "shape 2x2, not 2x3"),
        (GAPS + f"memref.copy %any, %m : {ANY} to memref<2x3xi32>", "operand 1 to have shape 2x2, not 2x3"),
        (
            GAPS + f"%r = memref.collapse_shape %any [[0, 1]] : {ANY} into memref<?xi32, strided<[?], offset: ?>>",
            "has gaps between them",
        ),
        (
            FLAT + "%r = memref.subview %p[%c4] [3] [1] : memref<6xi32> to memref<3xi32, strided<[1], offset: ?>>",
            "index 6 of dim 0",
        ),
        (
            "%b = memref.alloc() : memref<8xi8>\n%r = memref.view %b[%c4][] : memref<8xi8> to memref<2xi32>",
            "bytes 4 to 12 of 8",
        ),
    ],
)
def test_undefined_behaviour_is_reported(lines, message):
    with pytest.raises(UndefinedBehaviorError, match=re.escape(message)):
        results_of(lines + "\nreturn")
