from collections.abc import Sequence
from typing import TypeAlias

from shapedtypes.types.interning import Type

KnownTypes: TypeAlias = dict[str, Sequence[Type]]
