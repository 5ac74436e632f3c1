"""Nearest-centroid classification (Senthilnath, Omkar and Mani, 2011), and its exact optimum."""
