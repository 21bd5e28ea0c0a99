"""TextStrata: reading levels and topic taxonomies for a document collection."""
