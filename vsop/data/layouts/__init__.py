"""From cells to records: baskets, tables, texts and orders."""
