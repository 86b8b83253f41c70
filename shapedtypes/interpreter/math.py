"""What the ops of the math dialect mean. They are elementwise ops like those of arith, whose meaning covers them."""

from .arith import elementwise

__all__ = ["elementwise"]
