// REQUIRES: shapedtypes
// RUN: shapedtypes-opt %s --load %S/flips.py --flip-back --split-input-file --verify-diagnostics --report | FileCheck %s

// CHECK-LABEL: func.func @cancels
// CHECK-NEXT:    return %v
func.func @cancels(%v: vector<3xi32>) -> vector<3xi32> {
  // expected-note @below {{the first is here}}
  %0 = lit.flip %v along 0 : vector<3xi32>
  %1 = lit.flip %0 along 0 : vector<3xi32>
  // expected-remark @above {{two flips cancel}}
  return %1 : vector<3xi32>
}

// -----

// CHECK-LABEL: func.func @warns
func.func @warns(%v: vector<1xi32>) -> vector<1xi32> {
  %0 = lit.flip %v along 0 : vector<1xi32>  // expected-warning {{does nothing}}
  return %0 : vector<1xi32>
}

// -----

// expected-note @+1 {{in this function}}
func.func @fails(%v: vector<3xi32>) {
  %0 = lit.flip %v along 1 : vector<3xi32>
  // expected-error @-1 {{'lit.flip' op cannot flip dim 1}}
  return
}
