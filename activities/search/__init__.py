"""Search in one box."""
