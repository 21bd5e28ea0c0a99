"""Commands that regenerate the figures in the docs."""
