"""Reading levels by merged document graphs and label propagation (GRAW+)."""
