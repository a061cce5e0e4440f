"""Fitting a rulebook's global numbers to the actions, the laws and CDB90 together. `make fit`."""
