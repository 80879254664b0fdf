"""The Python side of the board to click: pages that answer clicks, and the server for them."""
