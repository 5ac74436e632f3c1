"""Clustering without labels: k centres with the least sum of distances, and a floor under it."""
