// REQUIRES: shapedtypes
// RUN: shapedtypes-opt %s --via=mlir-opt-22 --reduce-rank --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @beside_tosa
// CHECK:         tosa.abs
// CHECK:         linalg.conv_1d
func.func @beside_tosa(%x: tensor<1x4xf32>, %k: tensor<1x2xf32>, %o: tensor<1x3xf32>) -> tensor<1x3xf32> {
  %a = tosa.abs %x : (tensor<1x4xf32>) -> tensor<1x4xf32>
  %y = linalg.conv_2d ins(%a, %k : tensor<1x4xf32>, tensor<1x2xf32>) outs(%o : tensor<1x3xf32>) -> tensor<1x3xf32>
  return %y : tensor<1x3xf32>
}

// -----

// expected-note @+1 {{existing symbol}}
func.func private @twice()
// expected-error @+1 {{redefinition}}
func.func private @twice()
