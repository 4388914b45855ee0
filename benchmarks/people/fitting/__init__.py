"""Makes the examples that the shipped parameters are fitted on, and fits them."""
