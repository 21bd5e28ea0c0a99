"""Controls, caches, charts and browser components."""
