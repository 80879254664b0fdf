"""The files of the networks, which `training/` makes."""

import os


def read(name: str) -> bytes:
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return file.read()
