# One position as NumPy arrays. Each takes a copy of the position, since making an array can run
# other code. `out` is an array to fill, or None for a new one.
from ._kernel.game.position cimport Position


cdef grid_array(Position pos)
cdef planes_array(Position pos, out)
cdef mask_array(Position pos, out)
