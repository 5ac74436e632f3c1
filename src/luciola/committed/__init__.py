"""The committed numbers, tables and figures: updating them, and checking against them."""
