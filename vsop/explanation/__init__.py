"""`explain`: the steps of an operation or a search, as text and as a page."""
