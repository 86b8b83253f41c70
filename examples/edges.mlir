// Two 3x3 filters find the vertical and the horizontal edges of a bright square. @main prints a row of each result.
func.func @edges(%image: tensor<1x1x6x10xf32>) -> tensor<1x2x4x8xf32> {
  %filters = arith.constant dense<[[[[-1.0, 0.0, 1.0], [-2.0, 0.0, 2.0], [-1.0, 0.0, 1.0]]],
                                   [[[-1.0, -2.0, -1.0], [0.0, 0.0, 0.0], [1.0, 2.0, 1.0]]]]> : tensor<2x1x3x3xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x2x4x8xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32>
  %edges = linalg.conv_2d_nchw_fchw ins(%image, %filters : tensor<1x1x6x10xf32>, tensor<2x1x3x3xf32>)
      outs(%init : tensor<1x2x4x8xf32>) -> tensor<1x2x4x8xf32>
  return %edges : tensor<1x2x4x8xf32>
}

func.func @main() {
  %zero = arith.constant 0.0 : f32
  %square = arith.constant dense<1.0> : tensor<1x1x4x4xf32>
  %image = tensor.pad %square low[0, 0, 1, 3] high[0, 0, 1, 3] {
  ^bb0(%n: index, %c: index, %h: index, %w: index):
    tensor.yield %zero : f32
  } : tensor<1x1x4x4xf32> to tensor<1x1x6x10xf32>
  %edges = func.call @edges(%image) : (tensor<1x1x6x10xf32>) -> tensor<1x2x4x8xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %vertical = vector.transfer_read %edges[%c0, %c0, %c0, %c0], %zero : tensor<1x2x4x8xf32>, vector<8xf32>
  %horizontal = vector.transfer_read %edges[%c0, %c1, %c0, %c0], %zero : tensor<1x2x4x8xf32>, vector<8xf32>
  vector.print %vertical : vector<8xf32>
  vector.print %horizontal : vector<8xf32>
  return
}
