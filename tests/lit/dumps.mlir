// RUN: shapedtypes-opt %s -mlir-disable-threading=true -pass-pipeline='builtin.module(func.func(cse), func.func(canonicalize))' \
// RUN:   -mlir-print-ir-before-all -mlir-print-ir-after=cse -o %t 2>&1 | FileCheck %s --check-prefix=ORDER --implicit-check-not=Dump
// RUN: shapedtypes-opt %s --mlir-disable-threading --pass-pipeline='builtin.module(func.func(cse, cse))' --mlir-print-ir-after-all \
// RUN:   --mlir-print-ir-after-change --mlir-print-ir-module-scope -o %t 2>&1 | FileCheck %s --check-prefix=CHANGE --implicit-check-not=Dump

// ORDER:      // IR Dump Before CSE (cse) //
// ORDER-NEXT: func.func @twice
// ORDER:      // IR Dump After CSE (cse) //
// ORDER:      // IR Dump Before Canonicalizer (canonicalize) //
// ORDER-NEXT: func.func @twice
// ORDER:      // IR Dump Before CSE (cse) //
// ORDER-NEXT: func.func @done
// ORDER:      // IR Dump After CSE (cse) //
// ORDER:      // IR Dump Before Canonicalizer (canonicalize) //

// CHANGE:      // IR Dump After CSE (cse) ('func.func' operation: @twice) //
// CHANGE-NEXT: module {
func.func @twice(%x: i32) -> (i32, i32) {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  return %a, %b : i32, i32
}

func.func @done() {
  return
}
