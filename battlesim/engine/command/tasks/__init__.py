"""How a brigade carries out one step of an order."""
