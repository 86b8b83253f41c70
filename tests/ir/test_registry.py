import subprocess
import sys
import warnings

from shapedtypes.ir import Operation
from shapedtypes.syntax import parse_module

TAKES_OUR_NAME = """
from shapedtypes.ir import Operation
from shapedtypes.syntax import parse_module
class Mine(Operation, name="math.absf"): pass
import shapedtypes.dialects.math
print(type(parse_module('"math.absf"() : () -> ()').body.block.first).__name__)
"""


def test_an_op_under_one_of_our_names_warns_and_stays_when_our_dialect_is_imported():
    done = subprocess.run([sys.executable, "-c", TAKES_OUR_NAME], capture_output=True, text=True)
    assert done.stdout == "Mine\n"
    assert done.stderr.startswith("<string>:4: UserWarning: Mine takes the place of shapedtypes' own 'math.absf'")


def test_an_op_of_a_users_own_is_declared_again_in_silence():
    with warnings.catch_warnings(action="error"):
        for _ in range(2):

            class Again(Operation, name="memref.declared_again"):
                pass

    assert type(parse_module('"memref.declared_again"() : () -> ()').body.block.first) is Again
