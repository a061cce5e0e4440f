"""Studies, explanations and backtests as sentences, tables and a page."""
