"""Help, the lessons and their tutor."""
