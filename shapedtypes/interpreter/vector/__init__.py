"""What the ops of the vector dialect mean. Importing this registers them all."""

from . import masks, memory, moves, printing, reductions  # noqa: F401
