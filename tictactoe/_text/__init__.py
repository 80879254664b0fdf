"""Boards as text and as pictures, and text files. Nothing here knows the rules."""
