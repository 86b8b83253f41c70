import gc
import os

from hypothesis import HealthCheck, settings

# Some mutated programs crash mlir-opt, which would then spend seconds on its backtrace.
os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"

gc.set_threshold(50_000)  # IR is many small objects, and frequent collections take a fifth of the time
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
