"""From a file, query or data frame to its cells, with no judgement."""
