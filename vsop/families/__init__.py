"""Questions about one family, answered on its diagram: its best terms, samples, chances."""
