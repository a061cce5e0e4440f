"""The ground and the roads, compiled once into tables."""
