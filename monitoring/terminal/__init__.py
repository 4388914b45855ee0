"""The commands that run the vision core with no database, and what they print."""
