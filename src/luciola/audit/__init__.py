"""Audits the numbers of a paper's table: is each impossible, rare or ordinary?"""
