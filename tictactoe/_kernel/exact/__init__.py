"""The exact search, which answers yes or no to "can this side force a win?"."""
