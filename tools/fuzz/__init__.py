"""A differential fuzzer: MLIR compiles random programs before and after our passes. See docs/fuzzing.md."""
