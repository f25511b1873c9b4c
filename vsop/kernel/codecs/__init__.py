"""Fast loops for the readers and writers of files."""
