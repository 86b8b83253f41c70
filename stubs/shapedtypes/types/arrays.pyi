from numpy.typing import NDArray
from typing import Any
from typing import TypeAlias
Array: TypeAlias = NDArray[Any]
