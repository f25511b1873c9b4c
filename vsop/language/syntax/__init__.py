"""From lines of text to trees."""
