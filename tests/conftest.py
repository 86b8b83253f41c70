import gc
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

import shapedtypes

# Some mutated programs crash mlir-opt, which would then spend seconds on its backtrace.
os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"

gc.set_threshold(50_000)  # IR is many small objects, and frequent collections take a fifth of the time
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def _guard_truth(cls):
    """An attribute is false where its value is, so package code that means `is not None` must say so."""
    truth = getattr(cls, "__bool__", lambda self: len(self) > 0)

    def guarded(self):
        caller = sys._getframe(1)
        if caller.f_globals["__name__"].startswith("shapedtypes."):
            pytest.fail(f"{caller.f_code.co_filename}:{caller.f_lineno} takes an attribute for true or false")
        return truth(self)

    cls.__bool__ = guarded


for _class in vars(shapedtypes).values():
    is_attribute = isinstance(_class, type) and issubclass(_class, shapedtypes.Attribute)
    if is_attribute and (hasattr(_class, "__bool__") or hasattr(_class, "__len__")):
        _guard_truth(_class)
