"""Measures, statistics and rules that any study can use. Nothing here fits a model."""
