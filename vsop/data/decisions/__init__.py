"""What the cells mean: the header, the footer, and the kind of each column."""
