from collections.abc import Sequence
from shapedtypes.types.interning import Type
from typing import TypeAlias
KnownTypes: TypeAlias = dict[str, Sequence[Type]]
