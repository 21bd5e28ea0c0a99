"""Query-dependent topic trees (GraBTax)."""
