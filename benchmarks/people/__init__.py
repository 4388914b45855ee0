"""Measures postures and falls on labelled footage, and refits the parameters that ship."""
