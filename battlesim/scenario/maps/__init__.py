"""A scenario's map files, read into one `LoadedMap` in true metres.

`opening` unpacks a file. `geojson` and `gis_layers` read its items, and `layers`, `osm` and
`outlines` turn those into `feature_sets`. `placing` projects them, `surroundings` decides what
depends on its neighbours, `heights` adds the relief, and `indexing` makes the `LoadedMap`.
`assembly` does all that in turn. `stored` is the form in which a study keeps the result.

Only `loaded_map` and `projections` are imported for an open plain, so they must stay light.
"""
