"""The command line, the prompt and the notebook extension."""
