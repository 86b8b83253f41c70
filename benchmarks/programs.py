"""The programs that the benchmarks run on. Each takes a size, and gives text that every peer reads."""

from __future__ import annotations

import random


def _function(name: str, arguments: str, result: str, lines: list[str], returned: str) -> str:
    body = "".join(f"  {line}\n" for line in lines)
    return f"func.func @{name}({arguments}) -> {result} {{\n{body}  return {returned} : {result}\n}}\n"


def _layer(n: int, image: str, kernel: str, bias: str, result: str) -> list[str]:
    ones, loops = "dense<1> : tensor<2xi64>", ", ".join(['"parallel"'] * 4)
    return [
        f"%zero{n} = arith.constant 0.0 : f32",
        f"%empty{n} = tensor.empty() : {result}",
        f"%init{n} = linalg.fill ins(%zero{n} : f32) outs(%empty{n} : {result}) -> {result}",
        f"%conv{n} = linalg.conv_2d_nhwc_hwcf {{dilations = {ones}, strides = {ones}}} "
        f"ins(%x{n}, %w : {image}, {kernel}) outs(%init{n} : {result}) -> {result}",
        f"%x{n + 1} = linalg.generic {{indexing_maps = [#id, #bias, #id], iterator_types = [{loops}]}} "
        f"ins(%conv{n}, %b : {result}, {bias}) outs(%empty{n} : {result}) {{",
        "^bb0(%v: f32, %shift: f32, %unused: f32):",
        "  %sum = arith.addf %v, %shift : f32",
        f"  %relu = arith.maximumf %sum, %zero{n} : f32",
        "  linalg.yield %relu : f32",
        f"}} -> {result}",
    ]


def layers(ops: int, *, fresh_types: bool = False) -> str:
    """Functions of 100 layers, each a height-1 convolution, a bias and a ReLU in eight ops, in 50 widths.

    With `fresh_types`, each layer is one column narrower than the last, so that no layer repeats another's types.
    """
    dims = "(d0, d1, d2, d3)"
    parts = [f"#id = affine_map<{dims} -> {dims}>\n#bias = affine_map<{dims} -> (d3)>\n"]
    for number in range(max(1, ops // 800)):
        channels = 8 + (number if fresh_types else number % 50)
        images = [f"tensor<1x1x{164 - n if fresh_types else 64}x{channels}xf32>" for n in range(101)]
        kernel, bias = f"tensor<1x{1 + fresh_types}x{channels}x{channels}xf32>", f"tensor<{channels}xf32>"
        lines = [line for n in range(100) for line in _layer(n, images[n], kernel, bias, images[n + 1])]
        parts.append(
            _function(f"block{number}", f"%x0: {images[0]}, %w: {kernel}, %b: {bias}", images[-1], lines, "%x100")
        )
    return "".join(parts)


def folds(ops: int) -> str:
    """One block of additions that fold to a single constant."""
    lines = ["%s0 = arith.constant 0 : i32"]
    for n in range(ops // 2):
        lines += f"%c{n} = arith.constant {n % 97} : i32", f"%s{n + 1} = arith.addi %s{n}, %c{n} : i32"
    return _function("folds", "", "i32", lines, f"%s{ops // 2}")


def weights(megabytes: int) -> str:
    """A chain of matmuls whose weights are resources: that many megabytes of them, and twice as much text."""
    rng, square, row = random.Random(0), "tensor<512x512xf32>", "tensor<1x512xf32>"
    lines, blobs = [], []
    for n in range(megabytes):
        lines.append(f"%w{n} = arith.constant dense_resource<w{n}> : {square}")
        lines.append(f"%x{n + 1} = linalg.matmul ins(%x{n}, %w{n} : {row}, {square}) outs(%x0 : {row}) -> {row}")
        blobs.append(f'w{n}: "0x04000000{rng.randbytes(2**20).hex().upper()}"')
    resources = "{-#\n  dialect_resources: { builtin: {\n" + ",\n".join(blobs) + "\n} }\n#-}\n"
    return _function("main", f"%x0: {row}", row, lines, f"%x{megabytes}") + resources


def many_uses(count: int) -> str:
    """One value with that many uses, all of which move to another when it folds."""
    lines = ["%zero = arith.constant 0 : i32", "%s0 = arith.addi %x, %zero : i32"]
    lines += [f"%s{n + 1} = arith.muli %s{n}, %s0 : i32" for n in range(count)]
    return _function("uses", "%x: i32", "i32", lines, f"%s{count}")


def one_name(count: int) -> str:
    """That many constants that are only numbered, and so are all given the name `%cst`."""
    lines = ["%0 = arith.constant 1.0 : f32"]
    for n in range(count):
        lines += f"%{2 * n + 1} = arith.constant {n}.5 : f32", f"%{2 * n + 2} = arith.addf %x, %{2 * n + 1} : f32"
    return _function("names", "%x: f32", "f32", lines, "%0")


def many_functions(count: int) -> str:
    """That many functions, which all call one more."""
    call = ["%y = call @leaf(%x) : (i32) -> i32"]
    leaf = _function("leaf", "%x: i32", "i32", ["%y = arith.muli %x, %x : i32"], "%y")
    return leaf + "".join(_function(f"f{n}", "%x: i32", "i32", call, "%y") for n in range(count))


def call_chain(count: int) -> str:
    """That many functions, of which each calls the one before. Only the first has anything to fold."""
    first = _function("f0", "%x: i32", "i32", ["%c = arith.constant 0 : i32", "%y = arith.addi %x, %c : i32"], "%y")
    calls = [[f"%y = call @f{n}(%x) : (i32) -> i32"] for n in range(count)]
    return first + "".join(_function(f"f{n + 1}", "%x: i32", "i32", call, "%y") for n, call in enumerate(calls))


def tensor_inserts(count: int) -> str:
    """That many inserts into one tensor, and then a read of each element."""
    whole = f"tensor<{count}xi32>"
    lines = [f"%c{n} = arith.constant {n} : index" for n in range(count)]
    inserts = [f"tensor.insert %v{n + 1} into %t{n}[%c{n}] : {whole}" for n in range(count)]
    return _reads_behind(whole, lines, inserts, [f"tensor.extract %t{count}[%c{n}] : {whole}" for n in range(count)])


def vector_inserts(count: int) -> str:
    """That many inserts into one vector, and then a read of each lane."""
    whole = f"vector<{count}xi32>"
    inserts = [f"vector.insert %v{n + 1}, %t{n}[{n}] : i32 into {whole}" for n in range(count)]
    return _reads_behind(
        whole, [], inserts, [f"vector.extract %t{count}[{n}] : i32 from {whole}" for n in range(count)]
    )


def _reads_behind(whole: str, lines: list[str], inserts: list[str], reads: list[str]) -> str:
    for n, insert in enumerate(inserts):
        lines += f"%v{n + 1} = arith.muli %v{n}, %s0 : i32", f"%t{n + 1} = {insert}"
    for n, read in enumerate(reads):
        lines += f"%r{n} = {read}", f"%s{n + 1} = arith.xori %s{n}, %r{n} : i32"
    return _function("reads", f"%t0: {whole}, %v0: i32, %s0: i32", "i32", lines, f"%s{len(reads)}")


def many_blocks(count: int) -> str:
    """That many blocks in a row, each of which may also leave for the last."""
    lines = []
    for n in range(count):
        lines += f"%s{n + 1} = arith.muli %s{n}, %s0 : i32", f"cf.cond_br %c, ^b{n}, ^exit(%s{n + 1} : i32)", f"^b{n}:"
    lines += "cf.br ^exit(%s0 : i32)", "^exit(%r: i32):"
    return _function("blocks", "%s0: i32, %c: i1", "i32", lines, "%r")


def ladder(count: int) -> str:
    """Two rows of that many blocks, with a way into each end, in which every block may step forward or back."""
    lines = [f"cf.cond_br %c, ^a0, ^b{count - 1}"]
    for n in range(count):
        ahead, behind = f"^a{n + 1}" if n + 1 < count else "^exit", f"^b{n - 1}" if n else "^exit"
        lines += f"^a{n}:", f"cf.cond_br %c, {ahead}, ^b{n}", f"^b{n}:", f"cf.cond_br %c, {behind}, ^a{n}"
    return _function("ladder", "%x: i32, %c: i1", "i32", [*lines, "^exit:"], "%x")


def many_writers(count: int) -> str:
    """That many ops write to one tensor, which a switch hands on and a later block takes as its argument."""
    row = "tensor<4xi32>"
    lines = [f"%picked = scf.index_switch %i -> {row}", f"case 0 {{ scf.yield %t : {row} }}"]
    lines += f"default {{ scf.yield %u : {row} }}", f"cf.cond_br %c, ^a(%t : {row}), ^a(%picked : {row})"
    lines += f"^a(%either: {row}):", "cf.cond_br %c, ^b, ^b", "^b:"
    for n in range(count):
        lines.append(f"%w{n} = tensor.insert %x into {('%t', '%either')[n % 2]}[%i] : {row}")
        lines.append(f'"test.use"(%w{n}) : ({row}) -> ()')
    return _function("many_writers", f"%x: i32, %i: index, %c: i1, %t: {row}, %u: {row}", "i32", lines, "%x")


_LOOP_ARGUMENTS = "%x: i32, %n: index, %step: index, %m: memref<?xi32>"


def erasures(count: int) -> str:
    """One loop in which that many loops with no trips go, one by one, among as many ops that stay."""
    lines = [
        "%zero = arith.constant 0 : index",
        "scf.for %i = %zero to %n step %step {",
        "%s0 = arith.muli %x, %x : i32",
    ]
    for n in range(count):
        lines.append(f"%s{n + 1} = arith.muli %s{n}, %x : i32")
        lines += "scf.for %j = %zero to %zero step %step {", "memref.store %x, %m[%j] : memref<?xi32>", "}"
        lines.append("memref.copy %m, %m : memref<?xi32> to memref<?xi32>")
    lines += f"memref.store %s{count}, %m[%i] : memref<?xi32>", "}"
    return _function("erasures", _LOOP_ARGUMENTS, "i32", lines, "%x")


def nests(depth: int) -> str:
    """200 nests of loops, that deep, which have something to fold at each level and a store in the innermost."""
    lines = []
    for n in range(depth):
        lines += f"scf.for %i{n} = %step to %n step %step {{", f"%c{n} = arith.constant 0 : i32"
        lines += f"%t{n} = arith.addi %s{n}, %c{n} : i32", f"%s{n + 1} = arith.muli %t{n}, %x : i32"
    lines += f"memref.store %s{depth}, %m[%i0] : memref<?xi32>", "}" * depth
    return _function("nests", _LOOP_ARGUMENTS, "i32", ["%s0 = arith.muli %x, %x : i32", *lines * 200], "%x")


def _carrying(count: int, type: str, updates: list[str], returned: range) -> str:
    """A loop that carries `%a0`, `%a1` and so on, and yields `%s0`, `%s1` and so on. Some results are summed."""
    types = ", ".join([type] * count)
    carried = ", ".join(f"%a{n} = %x" for n in range(count))
    lines = [f"%r:{count} = scf.for %i = %step to %n step %step iter_args({carried}) -> ({types}) {{", *updates]
    lines += f"scf.yield {', '.join(f'%s{n}' for n in range(count))} : {types}", "}"
    lines.append(f"%sum0 = arith.muli %x, %x : {type}")
    lines += [f"%sum{n + 1} = arith.addi %sum{n}, %r#{position} : {type}" for n, position in enumerate(returned)]
    return _function("carrying", f"%x: {type}, %n: index, %step: index", type, lines, f"%sum{len(returned)}")


def carried_vectors(count: int, type: str = "vector<1x4xi32>") -> str:
    """A loop that carries that many vectors with a unit dim, each of which is needed."""
    return _carrying(count, type, [f"%s{n} = arith.muli %a{n}, %x : {type}" for n in range(count)], range(count))


def carried_tensors(count: int) -> str:
    """The same with tensors."""
    return carried_vectors(count, "tensor<1x4xi32>")


def carried_unused(count: int) -> str:
    """A loop that carries that many values, each of which feeds the next. Only the one in the middle is used."""
    updates = [f"%s{n} = arith.muli %a{n}, %a{max(n - 1, 0)} : i32" for n in range(count)]
    return _carrying(count, "i32", updates, range(count // 2, count // 2 + 1))


def carried_unchanged(count: int) -> str:
    """A loop that hands each of that many values on to the next place. All start the same, so none ever changes."""
    updates = ["%zero = arith.constant 0 : i32"]
    updates += [f"%s{n} = arith.addi %a{max(n - 1, 0)}, %zero : i32" for n in range(count)]
    return _carrying(count, "i32", updates, range(count))


def carried_folding(count: int) -> str:
    """A loop in which each of that many values folds to itself only once the one before it has gone."""
    updates = ["%s0 = arith.ori %a0, %a0 : i32"]
    for n in range(1, count):
        updates += f"%d{n} = arith.subi %a{n - 1}, %x : i32", f"%s{n} = arith.addi %a{n}, %d{n} : i32"
    return _carrying(count, "i32", updates, range(count))


def carried_by_while(count: int) -> str:
    """An `scf.while` that hands that many values on to the next place, of which only the first is used."""
    types, names = ", ".join(["i32"] * count), range(count)
    lines = [f"%r:{count} = scf.while ({', '.join(f'%a{n} = %x' for n in names)}) : ({types}) -> ({types}) {{"]
    lines += f"scf.condition(%c) {', '.join(f'%a{n}' for n in names)} : {types}", "} do {"
    lines.append(f"^bb0({', '.join(f'%b{n}: i32' for n in names)}):")
    lines += [f"%s{n} = arith.muli %b{max(n - 1, 0)}, %x : i32" for n in names]
    lines += f"scf.yield {', '.join(f'%s{n}' for n in names)} : {types}", "}"
    return _function("whiles", "%x: i32, %c: i1", "i32", lines, "%r#0")


def _nested(depth: int, type: str, opening: str, closing: str) -> str:
    """20 nests, that deep. Level `{n}` sees `%a{n}`, and makes `%r{n}` of the `%r{inner}` inside it."""
    lines = [opening.format(n=n, inner=n + 1, type=type) for n in range(depth)]
    lines.append(f"%r{depth} = arith.muli %a{depth}, %a0 : {type}")
    lines += [closing.format(n=n, inner=n + 1, type=type) for n in reversed(range(depth))]
    arguments = f"%a0: {type}, %n: index, %one: index"
    lines[:0] = "%c0 = arith.constant 0 : index", "%c1 = arith.constant 1 : index", "%true = arith.constant true"
    return "".join(_function(f"nest{number}", arguments, type, lines, "%r0") for number in range(20))


_LOOP = "%r{n} = scf.for %i{n} = %one to %n step %one iter_args(%a{inner} = %a{n}) -> {type} {{"
_YIELD = "%y{n} = arith.muli %r{inner}, %a0 : {type}\nscf.yield %y{n} : {type} }}"


def nested_vectors(depth: int) -> str:
    """Nests of loops that carry a vector with a unit dim through every level."""
    return _nested(depth, "vector<1x4xi32>", _LOOP, _YIELD)


def nested_tensors(depth: int) -> str:
    """The same with a tensor."""
    return _nested(depth, "tensor<1x4xi32>", _LOOP, _YIELD)


def nested_single_trips(depth: int) -> str:
    """Nests of loops that each run once."""
    return _nested(depth, "i32", _LOOP.replace("%one to %n step %one", "%c0 to %c1 step %c1"), _YIELD)


def nested_branches(depth: int) -> str:
    """Nests of conditionals whose condition is a constant."""
    opening = "%r{n} = scf.if %true -> {type} {{\n%a{inner} = arith.addi %a{n}, %a0 : {type}"
    return _nested(depth, "i32", opening, _YIELD + " else {{ scf.yield %a0 : {type} }}")


def nested_unchanged(depth: int) -> str:
    """Nests of loops that each carry a second value, which never changes."""
    opening = "%r{n}, %u{n} = scf.for %i{n} = %one to %n step %one "
    opening += "iter_args(%a{inner} = %a{n}, %b{n} = %a0) -> ({type}, {type}) {{"
    closing = "%y{n} = arith.muli %r{inner}, %b{n} : {type}\nscf.yield %y{n}, %b{n} : {type}, {type} }}"
    return _nested(depth, "i32", opening, closing)


def nested_threaded(depth: int) -> str:
    """Nests of loops that hand a value down through every level and back up, where nothing changes it."""
    opening = "%r{n}, %u{n} = scf.for %i{n} = %one to %n step %one "
    opening += "iter_args(%a{inner} = %a{n}, %b{inner} = %b{n}) -> ({type}, {type}) {{"
    closing = "%y{n} = arith.muli %r{inner}, %b{inner} : {type}\nscf.yield %y{n}, %u{inner} : {type}, {type} }}"
    return _nested(depth, "i32", opening, closing).replace("%b0", "%a0").replace(f"%u{depth}", f"%b{depth}")


def nested_whiles(depth: int) -> str:
    """Nests of `scf.while` that carry a vector with a unit dim through every level."""
    opening = "%r{n} = scf.while (%w{n} = %a{n}) : ({type}) -> {type} {{\n%go{n} = arith.cmpi slt, %one, %n : index\n"
    opening += "scf.condition(%go{n}) %w{n} : {type} }} do {{\n^bb0(%a{inner}: {type}):"
    return _nested(depth, "vector<1x4xi32>", opening, _YIELD)
