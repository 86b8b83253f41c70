// REQUIRES: shapedtypes
// RUN: shapedtypes-opt %s --load %S/flips.py --split-input-file --verify-diagnostics

// expected-note @+1 {{in this function}}
func.func @fails(%v: vector<3xi32>) {
  %0 = lit.flip %v along 1 : vector<3xi32>  // expected-error-re {{cannot flip dim {{[0-9]+}}}}
  return
}
