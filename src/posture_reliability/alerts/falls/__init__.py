"""`fall` and `lying`."""
