"""Where data come from: one file for each source, and `downloads.py`, which they share.

A new source of catalogue sets is a file here and a line in `loading._sources`, which sets their
order. `url.py` serves a user's own set, and `openml_client.py` is the process that `openml.py`
starts.
"""
