// RUN: shapedtypes-opt %s -pass-pipeline='builtin.module(func.func(cse, canonicalize))' | FileCheck %s --check-prefix=OUTER
// RUN: shapedtypes-opt %s --pass-pipeline 'any(builtin.module(any(canonicalize{})))' | FileCheck %s --check-prefix=INNER
// RUN: not shapedtypes-opt %s --pass-pipeline='func.func(cse)'
// RUN: not shapedtypes-opt %s --pass-pipeline='builtin.module(cse)' --cse

// OUTER-LABEL: func.func @outer(
// OUTER-SAME:    %[[X:.*]]: i32)
// OUTER-NEXT:    return %[[X]]
// INNER-LABEL: func.func @outer(
// INNER:         arith.addi
func.func @outer(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %y = arith.addi %x, %zero : i32
  return %y : i32
}

// OUTER-LABEL: func.func @inner(
// OUTER:         arith.addi
// INNER-LABEL: func.func @inner(
// INNER-NEXT:    return
module @nested {
  func.func @inner(%x: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %y = arith.addi %x, %zero : i32
    return %y : i32
  }
}
