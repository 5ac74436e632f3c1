"""The parts of a proposed method's results section, which `studies/proposed.py` puts together."""
