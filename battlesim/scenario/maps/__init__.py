"""A scenario's map files, read into one `Chart` in true metres.

`opening` unpacks a file. `geojson` and `gis_layers` read its items, and `layers` and `osm` tell
their kinds, which makes `sheets`. `placing` lays the sheets on one plane, `surroundings` settles
what depends on its neighbours, and `elevation` adds heights. `assembly` does all that in turn.

Only `chart` and `projections` are imported for an open plain, so they must stay light.
"""
