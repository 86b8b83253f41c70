"""The limits on input, in one place. docs/limits.md states them."""

MAX_RANK = 1024
MAX_INTEGER_WIDTH = 2**24 - 1  # MLIR's own
MAX_CONSTANT_WIDTH = 8192  # of an integer type that holds a value
MAX_LITERAL_LENGTH = 4000  # characters of one number; Python converts no more than 4300 digits
MAX_REGION_DEPTH = 100
MAX_NESTING = 200  # of types, attributes, locations and affine expressions
MAX_ALIAS_SIZE = 2**24  # characters that aliases may add to one type or attribute
MAX_REPEATED_TEXT = 2**27  # characters that long types and attributes may add to the output by being repeated
MAX_DENSE_BYTES = 2**28  # of one dense constant that is written as a list of numbers

INT64_MIN = -(2**63)
INT64_MAX = 2**63 - 1
