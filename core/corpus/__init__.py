"""Documents: reading, downloading and storing them."""
