"""A suite in the manner of MLIR's own. `tests/cli/test_lit.py` runs it, and so does `lit tests/lit`.

With `--param opt=mlir-opt-22`, the tests that need nothing of ours run on MLIR, which shows that they are its habits.
"""

import os
import shlex
import sys
import tempfile

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]
here = os.path.dirname(os.path.abspath(__file__))

config.name = "shapedtypes"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = here
config.test_exec_root = lit_config.params.get("scratch") or tempfile.mkdtemp(prefix="shapedtypes-lit-")
config.environment["PYTHONPATH"] = os.path.dirname(os.path.dirname(here))
config.environment["PATH"] = os.pathsep.join(["/usr/lib/llvm-22/bin", os.environ["PATH"]])  # for FileCheck and not

ours = shlex.join([sys.executable, "-m", "shapedtypes.cli.opt"])
config.substitutions.append(("shapedtypes-opt", lit_config.params.get("opt", ours)))
if "opt" not in lit_config.params:
    config.available_features.add("shapedtypes")
