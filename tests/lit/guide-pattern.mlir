// REQUIRES: shapedtypes
// RUN: shapedtypes-opt %s --load %S/flips.py --flip-back | FileCheck %s

// CHECK-LABEL: func.func @twice
// CHECK-SAME: (%[[V:.*]]: vector<3xi32>)
// CHECK-NEXT: return %[[V]]
func.func @twice(%v: vector<3xi32>) -> vector<3xi32> {
  %0 = lit.flip %v along 0 : vector<3xi32>
  %1 = lit.flip %0 along 0 : vector<3xi32>
  return %1 : vector<3xi32>
}
