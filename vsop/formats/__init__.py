"""Data readers, exports, print formats and drawings."""
