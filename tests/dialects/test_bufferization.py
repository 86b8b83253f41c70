from shapedtypes.dialects import bufferization
from shapedtypes.ir import Effect
from shapedtypes.syntax import parse_module
from tests.dialects.one_liners import assert_prints_as_mlir, disagreements, program
from tests.mlir import assert_refused, assert_round_trips

PUT = "bufferization.materialize_in_destination %a{tensor<4xf32>} in"
VALID = [
    "bufferization.to_tensor %a{memref<4x?xf32, 3>} restrict writable : memref<4x?xf32, 3> to tensor<4x?xf32>",
    "bufferization.to_tensor %a{memref<*xf32>} : memref<*xf32> to tensor<*xf32>",
    "bufferization.to_buffer %a{tensor<4xf32>} read_only : tensor<4xf32> to memref<4xf32, strided<[?]>>",
    "bufferization.alloc_tensor(%i) size_hint=%j {memory_space = 1} : tensor<4x?xf32>",
    "bufferization.alloc_tensor() copy(%a{tensor<?xf32>}) : tensor<?xf32>",
    PUT + " %b{tensor<?xf32>} : (tensor<4xf32>, tensor<?xf32>) -> tensor<?xf32>",
    PUT + " restrict writable %b{memref<4xf32>} : (tensor<4xf32>, memref<4xf32>) -> ()",
    "bufferization.dealloc_tensor %a{tensor<?xf32>} : tensor<?xf32>",
    "%r = bufferization.clone %a{memref<4xf32>} : memref<4xf32> to memref<?xf32>",
    "bufferization.dealloc (%a{memref<4xf32>}, %b{memref<*xf32>} : memref<4xf32>, memref<*xf32>) if (%c{i1}, %c)",
    "%r = bufferization.dealloc (%a{memref<f32>} : memref<f32>) if (%c{i1}) retain (%a : memref<f32>) {my.tag}",
    "%r:2 = bufferization.dealloc retain (%a{memref<f32>}, %a : memref<f32>, memref<f32>)",
]
VALID = [program(case) for case in VALID]
INVALID = [
    ("bufferization.to_tensor %a{memref<4xf32>} : memref<4xf32> to tensor<?xf32>", "needs the same shape"),
    ("bufferization.alloc_tensor(%i) copy(%a{tensor<?xf32>}) : tensor<?xf32>", "takes its sizes from the tensor"),
    (PUT + " %b{memref<4xf32>} : (tensor<4xf32>, memref<4xf32>) -> ()", "must be marked `writable`"),
    (PUT + " restrict %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>", "only for a buffer"),
    (PUT + " %a : (tensor<4xf32>, tensor<4xf32>) -> ()", "its operands call for tensor<4xf32>"),
    ("bufferization.dealloc (%a{memref<f32>} : memref<f32>) if (%c{i1}, %c)", "has 2 conditions for 1 buffers"),
]


def test_every_op_round_trips_and_prints_as_in_mlir():
    assert_round_trips(VALID)
    assert_prints_as_mlir(VALID)


def test_broken_rules_are_named():
    assert_refused([(program(case), message) for case, message in INVALID])


def test_mutants_are_accepted_exactly_where_mlir_accepts_them():
    assert disagreements(VALID, 150) == []


def test_only_a_buffer_as_destination_is_written():
    ops = [op for case in VALID for op in parse_module(case).walk(bufferization.MaterializeInDestinationOp)]
    assert [op.effect() for op in ops] == [Effect.NONE, Effect.WRITE]
