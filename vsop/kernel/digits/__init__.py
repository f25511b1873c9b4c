"""Values with very many distinct weights, held as one plain family for each digit in base -2."""
