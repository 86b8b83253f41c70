"""The .npz files of `shapedtypes-run`. An array goes under its key, and any poison in it under `poison_KEY`."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping, Sequence
from zipfile import ZipFile, ZipInfo

import numpy as np

from ..interpreter.data import Array, Data
from ..types.arrays import to_dtype
from ..types.floats import FORMATS
from ..types.scalars import FloatType
from .common import UsageError

# The format has no names for the floats of ml_dtypes. Each goes as a record of its bytes, in a field with its name.
_DTYPES = {format.dtype: to_dtype(FloatType(name)) for name, format in FORMATS.items() if format.dtype}
_RECORDS = {dtype: np.dtype([(name, f"V{dtype.itemsize}")]) for name, dtype in _DTYPES.items() if not hasattr(np, name)}


def read_arguments(path: str, count: int, max_bytes: int) -> list[Array]:
    """The arrays `arg0`, `arg1` and so on. Nothing is unpickled."""
    with open(path, "rb") as file:
        try:
            with ZipFile(file if file.seekable() else io.BytesIO(file.read())) as archive:
                return _read_arguments(archive, path, [f"arg{n}" for n in range(count)], max_bytes)
        except UsageError:
            raise
        except Exception as error:  # zipfile, its decompressors and NumPy's header parser each have errors of their own
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise UsageError(f"{path} is not an .npz file of plain arrays, as numpy.savez writes: {cause}") from None


def _read_arguments(archive: ZipFile, path: str, keys: Sequence[str], max_bytes: int) -> list[Array]:
    members = {info.filename.removesuffix(".npy"): info for info in archive.infolist()}
    if {key for key in members if re.fullmatch(r"arg\d+", key)} != set(keys):
        has = ", ".join(list(members)[:20]) or "no keys"
        raise UsageError(f"the function takes {len(keys)} inputs ({', '.join(keys)}), but {path} has {has}")
    used = {key: info for key, info in members.items() if key.removeprefix("poison_") in keys}
    size = sum(info.file_size for info in used.values())
    if size > max_bytes:
        raise UsageError(f"the inputs in {path} take {size} bytes, past the budget of {max_bytes}")
    arrays = {key: _read_array(archive, info) for key, info in used.items()}
    for key in keys:
        poison = arrays.get(f"poison_{key}")
        if poison is not None:
            if poison.dtype != bool or poison.shape != arrays[key].shape:
                raise UsageError(f"poison_{key} in {path} must be an array of bool with the shape of {key}")
            arrays[key] = np.ma.masked_array(arrays[key], poison)
    return [arrays[key] for key in keys]


def _read_array(archive: ZipFile, info: ZipInfo) -> Array:
    """`numpy.load` would take a member whose header is damaged so that it names fewer elements."""
    with archive.open(info) as member:
        array: Array = np.lib.format.read_array(member, allow_pickle=False)
        if member.read(1):  # the checksum is tested only at the end
            raise ValueError(f"{info.filename} has more bytes than its header says")
    return next((array.view(dtype) for dtype, record in _RECORDS.items() if array.dtype == record), array)


def as_npz(named: Mapping[str, Data]) -> memoryview:
    """It is made in memory, since NumPy goes back over what it wrote, which a file that is appended to forbids."""
    arrays = {}
    for key, data in named.items():
        values = data.values
        if values.dtype.hasobject:
            raise UsageError(f"{key} holds integers of more than 64 bits, which .npz cannot store; leave out -o")
        if data.has_poison:
            values = np.where(data.poison_mask, np.zeros((), values.dtype), values)
        arrays[key] = values.view(_RECORDS.get(values.dtype, values.dtype))
        if data.has_poison:
            arrays[f"poison_{key}"] = data.poison_mask
    content = io.BytesIO()
    np.savez(content, **arrays)  # type: ignore[arg-type]  # its stub takes any key for `allow_pickle`
    return content.getbuffer()
