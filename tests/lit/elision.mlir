// RUN: shapedtypes-opt %s --mlir-elide-elementsattrs-if-larger=2 --mlir-elide-resource-strings-if-larger=20 | FileCheck %s

// CHECK:      a.large = dense_resource<__elided__> : tensor<3xi8>
// CHECK-SAME: a.long = dense_resource<long> : tensor<5xi8>
// CHECK-SAME: a.small = dense<[1, 2]>
// CHECK-SAME: a.sparse = dense_resource<__elided__> : tensor<4xi8>
// CHECK-SAME: a.splat = dense<7> : tensor<100xi8>
// CHECK:      builtin: {
// CHECK-NEXT:   short: "0x0100000001020304"
// CHECK-NEXT: }
module attributes {
  a.large = dense<[1, 2, 3]> : tensor<3xi8>,
  a.long = dense_resource<long> : tensor<5xi8>,
  a.short = dense_resource<short> : tensor<4xi8>,
  a.small = dense<[1, 2]> : tensor<2xi8>,
  a.sparse = sparse<[[0], [1], [2]], [1, 2, 3]> : tensor<4xi8>,
  a.splat = dense<7> : tensor<100xi8>
} {}

{-#
  dialect_resources: {
    builtin: {
      long: "0x010000000102030405",
      short: "0x0100000001020304"
    }
  }
#-}
