"""Small programs about tensors and buffers, written without their function, and a test of mutants of them."""

import random
import re

from shapedtypes.ir import IRError
from shapedtypes.syntax import parse_module, print_ir
from tests.mlir import mlir_each, normal_forms

_SHAPED = r"(?:tensor|memref)<(?:[^<>]|<[^<>]*>)*>"


def program(body):
    """A function around `body`. It takes `%i`, `%j` and `%f`, and `%a{type}` declares another argument in place."""
    if body.startswith(("module", "memref.global")):
        return body
    declared = dict(re.findall(r"(%\w+)\{([^{}]*)\}", body))
    arguments = "".join(f", {name}: {type}" for name, type in declared.items())
    body = re.sub(r"(%\w+)\{[^{}]*\}", r"\1", body)
    return f"func.func @f(%i: index, %j: index, %f: f32{arguments}) {{\n{body}\nreturn\n}}"


def assert_prints_as_mlir(cases):
    for text in mlir_each(cases, "--mlir-print-local-scope"):
        generic = print_ir(parse_module(text), generic=True)
        unnamed = re.sub(r"%([a-z_]+\d*)\b", lambda found: f"%{int.from_bytes(found[1].encode())}", generic)
        printed = print_ir(parse_module(unnamed), local_scope=True).strip()
        assert printed == text.replace("from_elements  :", "from_elements :"), f"{printed}\n{text}"


def _changed_type(rng, old):
    changes = [
        (r"\d+(?=x)", rng.choice(["0", "1", "2", "4", "?"])),
        (r"\?(?=x)", rng.choice(["1", "4"])),
        (r"[\d?]+x", ""),
        (r"(?<=[rf]<)", rng.choice(["1x", "?x"])),
        (r"(?<=[rf]<)([\d?]+x)+(?=\w+>)", "*x"),
        (r"f32|i32|index|i8", rng.choice(["f32", "i32", "ui32", "f16", "index"])),
        (r"(?<=[\[ ])[\d?]+(?=[,\]>])", rng.choice(["0", "1", "4", "12", "?"])),
        (r", strided<[^<>]*>", ""),
        (r"(?<=\w)>$", rng.choice([", 3>", ", strided<[1]>>", ", strided<[?, 1]>>"]) if old[0] == "m" else ', "e">'),
    ]
    pattern, new = rng.choice([change for change in changes if re.search(change[0], old)])
    at = rng.choice(list(re.finditer(pattern, old)))
    return old[: at.start()] + new + old[at.end() :]


def mutant(rng, text):
    """The program with a type, or a number of one of its ops, changed."""
    numbers = list(re.finditer(r"(?<=[\[( ])\d+(?=[,\])>])", re.sub(_SHAPED, lambda m: "_" * len(m[0]), text)))
    if numbers and rng.random() < 0.35:
        at = rng.choice(numbers)
        return text[: at.start()] + rng.choice(["-1", "0", "1", "2", "3", "4", "9", "1, 1"]) + text[at.end() :]
    old = rng.choice(re.findall(_SHAPED, text) or [""])
    return text.replace(old, _changed_type(rng, old)) if old else text


def disagreements(cases, count, seed=0):
    """The mutants of valid programs, in either form, that only one of MLIR and our verifier accepts."""
    rng, forms = random.Random(seed), [*cases, *normal_forms(cases)]
    mutants = list(dict.fromkeys(mutant(rng, rng.choice(forms)) for _ in range(count)))
    found = []
    for text, output in zip(mutants, mlir_each(mutants), strict=True):
        try:
            verdict = parse_module(text) and "accepted"
        except IRError as error:
            verdict = error.message
        if output is not None and bool(output) != (verdict == "accepted"):
            found.append((text, verdict))
    return found
