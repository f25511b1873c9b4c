"""The operations of the algebra, on node ids."""
