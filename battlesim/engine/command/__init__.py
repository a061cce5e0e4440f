"""The SimPy processes of commanders, couriers and brigades, and the orders between them."""
