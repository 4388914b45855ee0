"""The shift handover, and a resident's weeks."""
