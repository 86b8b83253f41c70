"""The ops: one module or package for each dialect, loaded by `from shapedtypes.dialects import arith`."""
