"""trunk.c as an operation of PyTorch's. It is compiled for this machine on first use."""

import ctypes
import functools
import os
import subprocess
import tempfile
from pathlib import Path

import torch


@functools.cache
def library():
    with tempfile.TemporaryDirectory() as folder:
        built, source = Path(folder, "trunk.so"), Path(__file__).with_suffix(".c")
        flags = ["-O3", "-march=native", "-shared", "-fPIC"]
        subprocess.run([os.environ.get("CC", "cc"), *flags, "-o", built, source], check=True)
        return ctypes.CDLL(built)


def address(array):
    return ctypes.c_void_p(array.data_ptr() if torch.is_tensor(array) else array.ctypes.data)


class Trunk(torch.autograd.Function):
    """Gives each position's pooled vector, and each candidate move's vector and cell index."""

    @staticmethod
    def forward(context, tables, positions, cells):
        width, room = tables.shape[1], int(positions["count"].sum()) + 1
        pooled = torch.empty(len(positions), 2 * width)
        moves, indices = torch.empty(room, width), torch.empty(room, dtype=torch.int64)
        context.inputs = tables, positions, cells
        count = call(library().forward, context.inputs, pooled, moves, indices)
        return pooled, moves[:count], indices[:count]

    @staticmethod
    def backward(context, at_pooled, at_moves, _):
        gradient = torch.zeros_like(context.inputs[0])
        at_moves = torch.nn.functional.pad(at_moves, (0, 0, 0, 1))
        call(library().backward, context.inputs, at_pooled.contiguous(), at_moves, gradient)
        return gradient, None, None


def call(function, inputs, *arrays):
    tables, positions, cells = inputs
    leading = address(tables), address(positions), len(positions), address(cells)
    return function(*leading, *map(address, arrays))
