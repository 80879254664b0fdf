"""Pictures of boards: SVG, PNG, GIF and emoji."""
