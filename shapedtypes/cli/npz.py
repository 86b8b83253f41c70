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

# The format has no names for the floats of ml_dtypes. They go as their bytes, with the name as the member's comment.
_DTYPES = {format.dtype.encode(): to_dtype(FloatType(name)) for name, format in FORMATS.items() if format.dtype}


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
    if (size := sum(info.file_size for info in used.values())) > max_bytes:
        raise UsageError(f"the inputs in {path} take {size} bytes, past the budget of {max_bytes}")
    arrays = {key: _read_array(archive, info) for key, info in used.items()}
    for key in keys:
        if (poison := arrays.get(f"poison_{key}")) is not None:
            if poison.dtype != bool or poison.shape != arrays[key].shape:
                raise UsageError(f"poison_{key} in {path} must be an array of bool with the shape of {key}")
            arrays[key] = np.ma.masked_array(arrays[key], poison)
    return [arrays[key] for key in keys]


def _read_array(archive: ZipFile, info: ZipInfo) -> Array:
    with archive.open(info) as member:
        array: Array = np.lib.format.read_array(member, allow_pickle=False)
        if member.read(1):  # the checksum is tested only at the end
            raise ValueError(f"{info.filename} has more bytes than its header says")
    return array.view(_DTYPES[info.comment]) if array.dtype.type is np.void and info.comment in _DTYPES else array


def as_npz(named: Mapping[str, Data]) -> memoryview:
    """It is made in memory, since `ZipFile` goes back over what it wrote, which a file that is appended to forbids."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for key, data in named.items():
            values = data.values
            if values.dtype.hasobject:
                raise UsageError(f"{key} holds integers of more than 64 bits, which .npz cannot store; leave out -o")
            if data.has_poison:
                values = np.where(data.poison_mask, np.zeros((), values.dtype), values)
            _write_array(archive, key, values)
            if data.has_poison:
                _write_array(archive, f"poison_{key}", data.poison_mask)
    return content.getbuffer()


def _write_array(archive: ZipFile, key: str, array: Array) -> None:
    info = ZipInfo(f"{key}.npy")
    if array.dtype.type.__module__ == "ml_dtypes":
        info.comment, array = array.dtype.name.encode(), array.view(f"V{array.itemsize}")
    with archive.open(info, "w", force_zip64=True) as member:
        np.lib.format.write_array(member, array, allow_pickle=False)
