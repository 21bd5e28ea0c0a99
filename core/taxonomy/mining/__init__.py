"""Builds the topic index. Nothing here is loaded to open or query one, except the choice of workers."""
