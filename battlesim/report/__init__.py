"""Tables and accounts, made from records and results."""
