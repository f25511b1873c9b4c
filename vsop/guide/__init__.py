"""Help, the lessons and their tutor."""

ACTIONS = ("hint", "solution", "stop")  # what a student may ask for during a lesson
