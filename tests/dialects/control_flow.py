"""What the tests of scf, cf and func put their ops in."""

ARGUMENTS = "%c: i1, %i: index, %n: i32, %x: f32, %t: tensor<4xf32>, %m: memref<4xf32>, %u: ui8, %w: i64"


def function(body):
    return f"func.func @f({ARGUMENTS}) {{\n{body}\nreturn\n}}"
