"""Time, messages and supply: the SimPy side of a battle. It knows no rulebook."""
