"""Reads what earlier releases stored. Nothing here is for new data, and all of it must stay."""
