"""The named convolutions, one row each."""

from .windows import Layout, Plain, Quantized2D, Quantized3D, Strided1D, Strided2D, Strided3D


class Conv1DOp(Plain, name="linalg.conv_1d"):
    layout = Layout("w w w", loops="wW")


class Conv1DNcwFcwOp(Strided1D, name="linalg.conv_1d_ncw_fcw"):
    layout = Layout("ncw fcw nfw", loops="nfwcW")


class Conv1DNwcWcfOp(Strided1D, name="linalg.conv_1d_nwc_wcf"):
    layout = Layout("nwc wcf nwf", loops="nwfWc")


class Conv2DOp(Plain, name="linalg.conv_2d"):
    layout = Layout("hw hw hw", loops="hwHW")


class Conv2DNchwFchwOp(Strided2D, name="linalg.conv_2d_nchw_fchw"):
    layout = Layout("nchw fchw nfhw", loops="nfhwcHW")


class Conv2DNchwFchwQOp(Quantized2D, name="linalg.conv_2d_nchw_fchw_q"):
    layout = Layout("nchw fchw nfhw", loops="nfhwcHW")


class Conv2DNgchwFgchwOp(Strided2D, name="linalg.conv_2d_ngchw_fgchw"):
    layout = Layout("ngchw fgchw ngfhw", loops="ngfhwcHW")


class Conv2DNgchwGfchwOp(Strided2D, name="linalg.conv_2d_ngchw_gfchw"):
    layout = Layout("ngchw gfchw ngfhw", loops="ngfhwcHW")


class Conv2DNgchwGfchwQOp(Quantized2D, name="linalg.conv_2d_ngchw_gfchw_q"):
    layout = Layout("ngchw gfchw ngfhw", loops="ngfhwcHW")


class Conv2DNhwcFhwcOp(Strided2D, name="linalg.conv_2d_nhwc_fhwc"):
    layout = Layout("nhwc fhwc nhwf", loops="nhwfHWc")


class Conv2DNhwcFhwcQOp(Quantized2D, name="linalg.conv_2d_nhwc_fhwc_q"):
    layout = Layout("nhwc fhwc nhwf", loops="nhwfHWc")


class Conv2DNhwcHwcfOp(Strided2D, name="linalg.conv_2d_nhwc_hwcf"):
    layout = Layout("nhwc hwcf nhwf", loops="nhwfHWc")


class Conv2DNhwcHwcfQOp(Quantized2D, name="linalg.conv_2d_nhwc_hwcf_q"):
    layout = Layout("nhwc hwcf nhwf", loops="nhwfHWc")


class Conv2DNhwgcGfhwcOp(Strided2D, name="linalg.conv_2d_nhwgc_gfhwc"):
    layout = Layout("nhwgc gfhwc nhwgf", loops="nhwgfHWc")


class Conv2DNhwgcGfhwcQOp(Quantized2D, name="linalg.conv_2d_nhwgc_gfhwc_q"):
    layout = Layout("nhwgc gfhwc nhwgf", loops="nhwgfHWc")


class Conv3DOp(Plain, name="linalg.conv_3d"):
    layout = Layout("dhw dhw dhw", loops="dhwDHW")


class Conv3DNcdhwFcdhwOp(Strided3D, name="linalg.conv_3d_ncdhw_fcdhw"):
    layout = Layout("ncdhw fcdhw nfdhw", loops="nfdhwcDHW")


class Conv3DNdhwcDhwcfOp(Strided3D, name="linalg.conv_3d_ndhwc_dhwcf"):
    layout = Layout("ndhwc dhwcf ndhwf", loops="ndhwfDHWc")


class Conv3DNdhwcDhwcfQOp(Quantized3D, name="linalg.conv_3d_ndhwc_dhwcf_q"):
    layout = Layout("ndhwc dhwcf ndhwf", loops="ndhwfDHWc")


class DepthwiseConv1DNcwCwOp(Strided1D, name="linalg.depthwise_conv_1d_ncw_cw"):
    layout = Layout("ncw cw ncw", loops="nwcW")


class DepthwiseConv1DNwcWcOp(Strided1D, name="linalg.depthwise_conv_1d_nwc_wc"):
    layout = Layout("nwc wc nwc", loops="nwcW")


class DepthwiseConv1DNwcWcmOp(Strided1D, name="linalg.depthwise_conv_1d_nwc_wcm"):
    layout = Layout("nwc wcm nwcm", loops="nwcmW")


class DepthwiseConv2DNchwChwOp(Strided2D, name="linalg.depthwise_conv_2d_nchw_chw"):
    layout = Layout("nchw chw nchw", loops="nhwcHW")


class DepthwiseConv2DNhwcHwcOp(Strided2D, name="linalg.depthwise_conv_2d_nhwc_hwc"):
    layout = Layout("nhwc hwc nhwc", loops="nhwcHW")


class DepthwiseConv2DNhwcHwcQOp(Quantized2D, name="linalg.depthwise_conv_2d_nhwc_hwc_q"):
    layout = Layout("nhwc hwc nhwc", loops="nhwcHW")


class DepthwiseConv2DNhwcHwcmOp(Strided2D, name="linalg.depthwise_conv_2d_nhwc_hwcm"):
    layout = Layout("nhwc hwcm nhwcm", loops="nhwcmHW")


class DepthwiseConv2DNhwcHwcmQOp(Quantized2D, name="linalg.depthwise_conv_2d_nhwc_hwcm_q"):
    layout = Layout("nhwc hwcm nhwcm", loops="nhwcmHW")


class DepthwiseConv3DNcdhwCdhwOp(Strided3D, name="linalg.depthwise_conv_3d_ncdhw_cdhw"):
    layout = Layout("ncdhw cdhw ncdhw", loops="ndhwDHWc")


class DepthwiseConv3DNdhwcDhwcOp(Strided3D, name="linalg.depthwise_conv_3d_ndhwc_dhwc"):
    layout = Layout("ndhwc dhwc ndhwc", loops="ndhwDHWc")


class DepthwiseConv3DNdhwcDhwcmOp(Strided3D, name="linalg.depthwise_conv_3d_ndhwc_dhwcm"):
    layout = Layout("ndhwc dhwcm ndhwcm", loops="ndhwmDHWc")
