"""A discrete-event simulator of Napoleonic battles."""
