"""Makes the models that are shipped in the wheel."""
