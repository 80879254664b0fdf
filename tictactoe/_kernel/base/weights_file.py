"""The header of a file of fitted numbers, which says what they are for and how many they are.

    byte 0          8         10        12        14        16             20
         | magic: 8 | version | size: 2 | size: 2 | size: 2 | CRC-32 of the rest | the numbers ...

All of it is little-endian. The three sizes, such as the width of a layer, belong to the format.
"""

from __future__ import annotations

import struct
import sys
import zlib
from array import array
from typing import NamedTuple

_HEADER = struct.Struct("<8s4HI")


class WeightsFormat(NamedTuple):
    magic: bytes
    version: int
    sizes: tuple[int, int, int]
    integers: int  # How many 16-bit integers come first,
    small_integers: int  # and how many of 8 bits follow them.

    def pack(self, numbers: bytes) -> bytes:
        """The file for numbers that are little-endian already."""
        return _HEADER.pack(self.magic, self.version, *self.sizes, zlib.crc32(numbers)) + numbers

    def unpack(self, data: bytes) -> bytes:
        """A file's numbers, in this machine's byte order. Any other file is a `ValueError`."""
        name, numbers = self.magic.decode(), data[_HEADER.size :]
        if len(data) < _HEADER.size or not data.startswith(self.magic):
            raise ValueError(f"this is no {name} file")
        _, version, *sizes, checksum = _HEADER.unpack_from(data)
        if version != self.version:
            raise ValueError(f"the {name} file has version {version}, not {self.version}")
        if tuple(sizes) != self.sizes:
            raise ValueError(f"the {name} file has the sizes {tuple(sizes)}, not {self.sizes}")
        integers_end = 2 * self.integers
        if len(numbers) != integers_end + self.small_integers or zlib.crc32(numbers) != checksum:
            raise ValueError(f"the {name} file is damaged")
        integers = array("h", numbers[:integers_end])
        if sys.byteorder == "big":
            integers.byteswap()
        return integers.tobytes() + numbers[integers_end:]
