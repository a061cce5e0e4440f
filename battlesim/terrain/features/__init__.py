"""A map's features as geometry and tables: areas, heights, roads and crossings."""
