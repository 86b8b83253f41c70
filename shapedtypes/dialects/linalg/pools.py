"""The named pooling ops, one row each. Their `kernel` gives the size of the window, and its elements are not read."""

from .bodies import Recipe, pool
from .windows import Layout, Strided1D, Strided2D, Strided3D

_NWC = Layout("nwc w nwc", loops="nwcW")
_NCW = Layout("ncw w ncw", loops="ncwW")
_NHWC = Layout("nhwc hw nhwc", loops="nhwcHW")
_NCHW = Layout("nchw hw nchw", loops="nchwHW")
_NDHWC = Layout("ndhwc dhw ndhwc", loops="ndhwcDHW")

_SUM = Recipe(pool, "add")
_MAX = Recipe(pool, "max_signed")
_MIN = Recipe(pool, "min_signed")
_MAX_UNSIGNED = Recipe(pool, "max_unsigned", "cast_unsigned")
_MIN_UNSIGNED = Recipe(pool, "min_unsigned", "cast_unsigned")


class PoolingNcwMaxOp(Strided1D, name="linalg.pooling_ncw_max"):
    layout, _recipe = _NCW, _MAX


class PoolingNcwSumOp(Strided1D, name="linalg.pooling_ncw_sum"):
    layout, _recipe = _NCW, _SUM


class PoolingNwcMaxOp(Strided1D, name="linalg.pooling_nwc_max"):
    layout, _recipe = _NWC, _MAX


class PoolingNwcMaxUnsignedOp(Strided1D, name="linalg.pooling_nwc_max_unsigned"):
    layout, _recipe = _NWC, _MAX_UNSIGNED


class PoolingNwcMinOp(Strided1D, name="linalg.pooling_nwc_min"):
    layout, _recipe = _NWC, _MIN


class PoolingNwcMinUnsignedOp(Strided1D, name="linalg.pooling_nwc_min_unsigned"):
    layout, _recipe = _NWC, _MIN_UNSIGNED


class PoolingNwcSumOp(Strided1D, name="linalg.pooling_nwc_sum"):
    layout, _recipe = _NWC, _SUM


class PoolingNchwMaxOp(Strided2D, name="linalg.pooling_nchw_max"):
    layout, _recipe = _NCHW, _MAX


class PoolingNchwSumOp(Strided2D, name="linalg.pooling_nchw_sum"):
    layout, _recipe = _NCHW, _SUM


class PoolingNhwcMaxOp(Strided2D, name="linalg.pooling_nhwc_max"):
    layout, _recipe = _NHWC, _MAX


class PoolingNhwcMaxUnsignedOp(Strided2D, name="linalg.pooling_nhwc_max_unsigned"):
    layout, _recipe = _NHWC, _MAX_UNSIGNED


class PoolingNhwcMinOp(Strided2D, name="linalg.pooling_nhwc_min"):
    layout, _recipe = _NHWC, _MIN


class PoolingNhwcMinUnsignedOp(Strided2D, name="linalg.pooling_nhwc_min_unsigned"):
    layout, _recipe = _NHWC, _MIN_UNSIGNED


class PoolingNhwcSumOp(Strided2D, name="linalg.pooling_nhwc_sum"):
    layout, _recipe = _NHWC, _SUM


class PoolingNdhwcMaxOp(Strided3D, name="linalg.pooling_ndhwc_max"):
    layout, _recipe = _NDHWC, _MAX


class PoolingNdhwcMinOp(Strided3D, name="linalg.pooling_ndhwc_min"):
    layout, _recipe = _NDHWC, _MIN


class PoolingNdhwcSumOp(Strided3D, name="linalg.pooling_ndhwc_sum"):
    layout, _recipe = _NDHWC, _SUM
