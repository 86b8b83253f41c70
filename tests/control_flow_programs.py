"""Seeded random programs over `i32` and one small buffer, full of control flow, calls and repeated work.

Every one ends, and has no undefined behaviour. `@f0` calls the later functions.
"""

from itertools import count
from random import Random

SIGNATURE = "(i32, i32, memref<2xi32>) -> i32"
CONSTANTS = "\n".join(
    [f"%c{n} = arith.constant {n} : index\n%k{n} = arith.constant {n} : i32" for n in range(4)]
    + ["%true = arith.constant true\n%false = arith.constant false"]
)


class _Writer:
    """Methods named after an op return its text, with one `i32` result unless they give a count too."""

    def __init__(self, rng, callees):
        self.rng, self.callees, self.numbers = rng, callees, count()
        self.values, self.earlier, self.lines, self.depth = ["%x", "%y", "%k1", "%k3"], [], [], 0

    def fresh(self):
        return f"%v{next(self.numbers)}"

    def value(self):
        return self.rng.choice(self.values[-3:] if self.rng.random() < 0.6 else self.values)

    def some(self, size):
        return ", ".join(self.value() for _ in range(size))

    def emit(self, text, size=1):
        names = [self.fresh() for _ in range(size)]
        self.lines.append(f"{', '.join(names)} = {text}" if size else text)
        return names

    def condition(self):
        if self.rng.random() < 0.25:
            return self.rng.choice(["%true", "%false"])
        return self.emit(f"arith.cmpi {self.rng.choice(['slt', 'ult', 'ne'])}, {self.some(2)} : i32")[0]

    def small(self):
        """An index below 4."""
        if self.rng.random() < 0.7:
            return f"%c{self.rng.randrange(4)}"
        return self.emit(f"arith.index_cast {self.emit(f'arith.andi {self.value()}, %k3 : i32')[0]} : i32 to index")[0]

    def statements(self):
        simple = [self.binary, self.binary, self.load, self.load, self.store] + [self.call] * bool(self.callees)
        nested = [self.loop, self.loop, self.conditional, self.switch, self.while_loop, self.group, self.parallel]
        for _ in range(self.rng.randrange(4) if self.depth else 6):
            if self.earlier and self.rng.random() < 0.3:
                made = self.rng.choice(self.earlier)
            else:
                made = self.rng.choice(nested if self.rng.random() < 0.5 - 0.2 * self.depth else simple)()
                self.earlier.append(made)
            self.values += self.emit(*made)

    def block(self, arguments, end):
        """The text of a block in which `arguments` are defined, and whose last op `end()` gives."""
        outer = self.values, self.earlier, self.lines
        self.values, self.earlier, self.lines = [*self.values, *arguments], [*self.earlier], []
        self.depth += 1
        self.statements()
        last = end()
        text = "\n".join([*self.lines, last])
        self.values, self.earlier, self.lines = outer
        self.depth -= 1
        return text

    def yields(self, size):
        return f"scf.yield {self.some(size)} : {types(size)}" if size else "scf.yield"

    def binary(self):
        return f"arith.{self.rng.choice(['addi', 'subi', 'muli', 'xori'])} {self.some(2)} : i32", 1

    def load(self):
        return f"memref.load %m[%c{self.rng.randrange(2)}] : memref<2xi32>", 1

    def store(self):
        return f"memref.store {self.value()}, %m[%c{self.rng.randrange(2)}] : memref<2xi32>", 0

    def call(self):
        return f"func.call @{self.rng.choice(self.callees)}({self.some(2)}, %m) : {SIGNATURE}", 1

    def carried(self, size):
        names = [self.fresh() for _ in range(size)]
        return names, ", ".join(f"{name} = {self.value()}" for name in names)

    def loop(self):
        size, index = self.rng.randrange(1, 4), self.fresh()
        names, bindings = self.carried(size)
        lower, upper, step = [self.rng.choice(choices) for choices in ("001", "0123", "112")]
        upper = f"%k{upper}" if self.rng.random() < 0.8 else self.emit(f"arith.andi {self.value()}, %k3 : i32")[0]
        head = f"scf.for {self.rng.choice(['', 'unsigned'])} {index} = %k{lower} to {upper} step %k{step}"
        body = self.block([index, *names], lambda: self.yields(size))
        return f"{head} iter_args({bindings}) -> ({types(size)}) : i32 {{\n{body}\n}}", size

    def conditional(self):
        size, condition = self.rng.randrange(3), self.condition()
        bodies = [f"{{\n{self.block([], lambda: self.yields(size))}\n}}" for _ in range(2)]
        return f"scf.if {condition} -> ({types(size)}) {' else '.join(bodies)}", size

    def switch(self):
        size, selector = self.rng.randrange(1, 3), self.small()
        labels = [f"case {n}" for n in self.rng.sample(range(4), self.rng.randrange(3))] + ["default"]
        bodies = [f"{label} {{\n{self.block([], lambda: self.yields(size))}\n}}" for label in labels]
        return f"scf.index_switch {selector} -> {types(size)} {' '.join(bodies)}", size

    def while_loop(self):
        entering, leaving, fuel, left = self.rng.randrange(1, 3), self.rng.randrange(1, 3), self.fresh(), self.fresh()
        (names, bindings), later = self.carried(entering), [self.fresh() for _ in range(leaving)]

        def test():
            more = "%false" if self.rng.random() < 0.2 else self.emit(f"arith.cmpi sgt, {fuel}, %k0 : i32")[0]
            return f"scf.condition({more}) {fuel}, {self.some(leaving)} : {types(leaving + 1)}"

        def again():
            less = self.emit(f"arith.subi {left}, %k1 : i32")[0]
            return f"scf.yield {less}, {self.some(entering)} : {types(entering + 1)}"

        head = f"scf.while ({fuel} = %k2, {bindings}) : ({types(entering + 1)}) -> ({types(leaving + 1)})"
        before, after = self.block(names, test), self.block(later, again)
        return f"{head} {{\n{before}\n}} do {{\n^bb0({declared([left, *later])}):\n{after}\n}}", leaving + 1

    def parallel(self):
        """Its body leaves memory alone, as the iterations may run in any order."""
        upper, index, a, b, term, total = self.small(), *[self.fresh() for _ in range(5)]
        body = f"""{term} = arith.index_cast {index} : index to i32
          scf.reduce({term} : i32) {{
          ^bb0({declared([a, b])}):
            {total} = arith.addi {a}, {b} : i32
            scf.reduce.return {total} : i32
          }}"""
        return f"scf.parallel ({index}) = (%c1) to ({upper}) step (%c1) init ({self.value()}) -> i32 {{\n{body}\n}}", 1

    def group(self):
        return f"scf.execute_region -> i32 {{\n{self.region('scf.yield')}\n}}", 1

    def region(self, exit_op):
        """One block, or several with any edges between them. Each block that branches back uses up some fuel."""
        size = self.rng.choice([0, 0, 2, 4])

        def leave():
            return f"{exit_op} {self.value()} : i32"

        def branch(number, fuel):
            def edge(lowest, fuel):
                return f"^b{self.rng.randint(lowest, size)}({self.value()}, {fuel} : i32, i32)"

            onward, kind = [edge(number + 1, fuel) for _ in range(3)], self.rng.randrange(5)
            if kind == 0:
                return f"cf.br {onward[0]}"
            if kind == 1:
                return f"cf.cond_br {self.condition()}, {onward[0]}, {onward[1]}"
            if kind == 2:
                return f"cf.switch {self.value()} : i32, [default: {onward[0]}, 1: {onward[1]}, -2: {onward[2]}]"
            less, more = [self.emit(f"arith.{op} {fuel}, %k1 : i32")[0] for op in ("subi", "cmpi sge,")]
            return f"cf.cond_br {more}, {edge(1, less)}, {onward[0]}"

        def rest(number, fuel):
            """The end of one block and all the later ones, which see its values if it is the entry."""
            text = branch(number, fuel)
            for later in range(1, size + 1) if number == 0 else ():
                names = [self.fresh(), self.fresh()]
                returns = later == size or self.rng.random() < 0.15
                body = self.block(names[:1], leave if returns else lambda: rest(later, names[1]))  # noqa: B023
                text += f"\n^b{later}({declared(names)}):\n{body}"
            return text

        return self.block([], (lambda: rest(0, "%k2")) if size else leave)


def types(size):
    return ", ".join(["i32"] * size)


def declared(names):
    return ", ".join(f"{name}: i32" for name in names)


def random_program(seed, functions=3):
    rng, texts = Random(seed), []
    for number in range(functions):
        writer = _Writer(rng, [f"f{later}" for later in range(number + 1, functions)])
        writer.depth = -1 if number == 0 else 0
        visibility = "private" if number and rng.random() < 0.7 else ""
        head = f"func.func {visibility} @f{number}(%x: i32, %y: i32, %m: memref<2xi32>) -> i32"
        texts.append(f"{head} {{\n{CONSTANTS}\n{writer.region('func.return')}\n}}")
    return "\n".join(texts)


def function(body, results="i32", name="@f"):
    """A function of `%x`, `%y`, `%m` and `%c`, which has the constants of the random programs."""
    arguments = "%x: i32, %y: i32, %m: memref<2xi32>, %c: i1"
    return f"func.func {name}({arguments}) -> ({results}) {{\n{CONSTANTS}\n{body}\n}}\n"


def count_of(module, name):
    return sum(op.name == name for op in module.walk())


def value_names(module):
    return [value.name for op in module.walk() for value in op.results]
