"""The parts of the Reading levels screen."""
