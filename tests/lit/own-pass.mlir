// REQUIRES: shapedtypes
// RUN: shapedtypes-opt %s --load %S/flips.py --verify-diagnostics --mlir-print-ir-after-failure \
// RUN:   --pass-pipeline='builtin.module(func.func(allow-dims{dims=1,2 reason="too slow"}))' 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=Dump

// CHECK:      IR Dump After AllowDims Failed (allow-dims)
// CHECK-NEXT: func.func @first
func.func @first(%v: vector<2x2xi32>) {
  %0 = lit.flip %v along 0 : vector<2x2xi32>  // expected-error {{is not along one of [1, 2]: too slow}}
  return
}

func.func @allowed(%v: vector<2x2xi32>) {
  %0 = lit.flip %v along 1 : vector<2x2xi32>
  return
}

// CHECK:      IR Dump After AllowDims Failed (allow-dims)
// CHECK-NEXT: func.func @last
func.func @last(%v: vector<2x2xi32>) {
  %0 = lit.flip %v along 0 : vector<2x2xi32>  // expected-error {{is not along one of}}
  return
}
