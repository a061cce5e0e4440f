"""Estimates, intervals, curves and sensitivities, from a study's runs."""
