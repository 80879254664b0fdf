"""The rules: which game this is, what a position holds, who has won, and how a move is made."""
