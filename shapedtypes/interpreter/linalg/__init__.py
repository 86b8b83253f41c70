"""What the ops of the linalg dialect mean."""

from . import packing, softmax, structured

__all__ = ["packing", "softmax", "structured"]
