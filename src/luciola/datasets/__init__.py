"""The catalogue of benchmark sets, its sources, users' own files, and preprocessing."""
