"""A game that people play, whether in the terminal, in a browser or in a notebook."""
