"""Pickles whose arrays lie apart, so that they can be used straight from the file.

A file holds the arrays, then the pickle of everything else, then the place where that begins.
"""

import io
import mmap
import pickle
import struct
from collections.abc import Callable
from typing import Any, Literal, NoReturn

import numpy as np
from numpy.typing import NDArray

ALIGNMENT = 64
PLACE = struct.Struct("<Q")

Order = Literal["C", "F"]
Fetch = Callable[[tuple[int, ...], np.dtype[Any], Order, int], NDArray[Any]]


def dump(value: object, file: io.BufferedWriter) -> None:
    rest = io.BytesIO()
    _Pickler(rest, file).dump(value)
    place = file.tell()
    file.write(rest.getbuffer())
    file.write(PLACE.pack(place))


def load(file: io.BufferedReader, *, mapped: bool) -> Any:
    """`mapped` arrays are read only as far as they are used, and hold on to the file. No change reaches it."""
    file.seek(-PLACE.size, io.SEEK_END)
    file.seek(*PLACE.unpack(file.read()))
    return _Unpickler(io.BytesIO(file.read()), _mapping(file) if mapped else _reading(file)).load()


def _mapping(file: io.BufferedReader) -> Fetch:
    pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    return lambda shape, dtype, order, place: np.ndarray(shape, dtype, pages, place, None, order)


def _reading(file: io.BufferedReader) -> Fetch:
    def read(shape: tuple[int, ...], dtype: np.dtype[Any], order: Order, place: int) -> NDArray[Any]:
        array = np.empty(shape, dtype, order)
        file.seek(place)
        if file.readinto(_bytes_of(array)) != array.nbytes:
            raise EOFError
        return array

    return read


def _bytes_of(array: NDArray[Any]) -> memoryview:
    return array.ravel("A").view(np.uint8).data


def _stored_array(*_where: object) -> NoReturn:
    """Stands in a pickle for whichever `Fetch` it will be loaded with."""
    raise pickle.UnpicklingError("This pickle's arrays lie outside it")


class _Pickler(pickle.Pickler):
    def __init__(self, rest: io.BytesIO, arrays: io.BufferedWriter) -> None:
        super().__init__(rest, pickle.HIGHEST_PROTOCOL)
        self._arrays = arrays

    # Protocol 5's own buffers would do, but take twice as long to load, and a model has several for each member.
    def reducer_override(self, value: Any) -> Any:
        if type(value) is not np.ndarray or not value.flags.forc or value.dtype.hasobject:
            return NotImplemented
        self._arrays.write(bytes(-self._arrays.tell() % ALIGNMENT))
        place = self._arrays.tell()
        self._arrays.write(_bytes_of(value))
        return _stored_array, (value.shape, value.dtype, "F" if value.flags.fnc else "C", place)


class _Unpickler(pickle.Unpickler):
    def __init__(self, rest: io.BytesIO, fetch: Fetch) -> None:
        super().__init__(rest)
        self._fetch = fetch

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return self._fetch if found is _stored_array else found
