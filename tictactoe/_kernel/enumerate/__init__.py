"""Work that visits moves without judging them: perft, playouts, batches and whole small games."""
