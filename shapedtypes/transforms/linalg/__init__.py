"""The passes that lower the rank of linalg ops, and their patterns."""

from .downscale import (
    DOWNSCALE_CONV_PATTERNS,
    DOWNSCALE_CONV_TO_NAMED_PATTERNS,
    TILE_CONV_PATTERNS,
    linalg_downscale_conv,
)

__all__ = ["DOWNSCALE_CONV_PATTERNS", "DOWNSCALE_CONV_TO_NAMED_PATTERNS", "TILE_CONV_PATTERNS", "linalg_downscale_conv"]
