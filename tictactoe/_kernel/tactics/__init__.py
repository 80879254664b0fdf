"""What a stone would threaten on each cell, kept up to date move by move."""
