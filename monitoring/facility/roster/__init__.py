"""Importing residents from a spreadsheet: `sheet` reads it, `values` its cells, `plan` acts."""
