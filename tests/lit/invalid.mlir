// RUN: shapedtypes-opt %s -split-input-file -verify-diagnostics | FileCheck %s

func.func @stops_early() {
  // expected-error @+1 {{'func.return' op must be the last op}}
  return
  return
}

// -----

func.func @stops_early() {
  return  // expected-error-re {{'{{[[:alpha:].]+}}' op must be the {{first|last}} op}}
  return
}

// -----

// CHECK-NOT: @stops_early
// CHECK:     func.func private @valid()
func.func private @valid()
