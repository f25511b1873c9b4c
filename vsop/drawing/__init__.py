"""`plot`: diagrams as text for the terminal, and as pictures."""
