"""Maps for print: the starting position, or any moment. Its modules import matplotlib."""
