"""What the ops of the linalg dialect mean. Importing this registers them all."""

from . import packing, softmax, structured  # noqa: F401
