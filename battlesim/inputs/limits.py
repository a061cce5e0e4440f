"""How large a scenario may be. Each limit is ours, and far above any real battle."""

MEGABYTE = 1_000_000

LARGEST_YAML = 4 * MEGABYTE
LARGEST_TABLE = 20 * MEGABYTE
LARGEST_UNZIPPED = 100 * MEGABYTE
"""Bytes in a workbook, unzipped."""
LARGEST_MAP = 250 * MEGABYTE
"""Bytes in each map file, packed or unpacked."""
MOST_HEIGHTS = 1_000_000_000
"""Cells in an elevation file."""
MOST_ROWS = 50_000
MOST_COLUMNS = 1000

MOST_ENTRIES = {
    "forces": 10_000,
    "orders": 20_000,
    "places": 20_000,
    "features": 10_000,
    "objectives": 1000,
    "events": 10_000,
    "variants": 1000,
    "outcomes": 1000,
    "disputed": 1000,
}
MOST_VALUES = 1_000_000
"""Values in a YAML file, with its aliases written out."""
WIDEST_FIELD = 2_000_000
"""Metres between any two positions, from west to east or from south to north."""

MOST_PROBLEMS = 100
"""Problems that are reported at once; the rest are counted."""
