"""Real battles, fought again as plain ones: predictions, their scores, and fitting a rulebook."""
