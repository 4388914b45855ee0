"""What the set-up pages read, and their forms."""
