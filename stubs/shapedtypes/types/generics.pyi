import typing_extensions
from shapedtypes.types.interning import Type
E = typing_extensions.TypeVar('E', bound=Type, default=Type, covariant=True)
B = typing_extensions.TypeVar('B', bound=Type, default=Type, covariant=True)
F = typing_extensions.TypeVar('F', bound=Type, default=Type)
