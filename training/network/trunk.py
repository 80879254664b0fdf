"""trunk.c as operations of PyTorch's. It is compiled for this machine on first use."""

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


def call(function, examples, *arrays):
    positions, cells = examples
    function(address(positions), len(positions), address(cells), *map(address, arrays))


class Trunk(torch.autograd.Function):
    """Gives each cell's vector, and each position's pooled vector."""

    @staticmethod
    def forward(context, examples, tables):
        positions, width = examples.positions, tables.shape[1]
        outputs = torch.empty(int(positions["count"].sum()), width)
        pooled = torch.empty(len(positions), 2 * width)
        call(library().trunk_forward, examples, tables, outputs, pooled)
        context.examples = examples
        context.save_for_backward(tables, outputs, pooled)
        return outputs, pooled

    @staticmethod
    def backward(context, at_outputs, at_pooled):
        saved = context.saved_tensors
        given = at_outputs.contiguous(), at_pooled.contiguous()
        gradient = torch.zeros_like(saved[0])
        call(library().trunk_backward, context.examples, *saved, *given, gradient)
        return None, gradient


class Ratings(torch.autograd.Function):
    """Gives each candidate move's vector times its position's query.

    `moves` is filled with the cells of those moves, and must have room for one more.
    """

    @staticmethod
    def forward(context, examples, outputs, queries, moves):
        ratings = torch.empty(len(moves))
        call(library().rating_forward, examples, outputs, queries, ratings, moves)
        context.examples = examples
        context.save_for_backward(outputs, queries)
        return ratings[:-1]

    @staticmethod
    def backward(context, at_ratings):
        saved = context.saved_tensors
        gradients = [torch.empty_like(each) for each in saved]
        at_ratings = torch.nn.functional.pad(at_ratings, (0, 1))
        call(library().rating_backward, context.examples, *saved, at_ratings, *gradients)
        return None, *gradients, None
