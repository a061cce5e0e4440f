"""Small maps in every format, made in code, and a scenario to read them with."""

import gzip
import io
import json
import zipfile

import numpy as np
import shapely
from pyproj import CRS, Geod, Transformer

from battlesim.scenario import load

MIDDLE = 11.58, 50.93
UTM = 32632
_EARTH = Geod(ellps="WGS84")


def spot(east, north=0, crs=4326, middle=MIDDLE):
    """The coordinates of a point that is so many metres from the middle."""
    lon, lat, _ = _EARTH.fwd(*middle, np.degrees(np.arctan2(east, north)), np.hypot(east, north))
    if crs == 4326:
        return [lon, lat]
    return list(Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat))


def drawn(shape, coordinates, **properties):
    geometry = {"type": shape, "coordinates": coordinates}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def point(x, y, **properties):
    return drawn("Point", [x, y], **properties)


def line(*points, **properties):
    return drawn("LineString", points, **properties)


def square(x, y, half, **properties):
    ring = [[x - half, y - half], [x + half, y - half], [x + half, y + half], [x - half, y + half]]
    return drawn("Polygon", [[*ring, ring[0]]], **properties)


def scenario_on(folder, map, files=None, at=(0, 0)):
    """Two men on a map. `files` holds text, bytes, or a list of features."""
    folder.mkdir(exist_ok=True)
    for name, content in (files or {}).items():
        if isinstance(content, list):
            content = json.dumps({"type": "FeatureCollection", "features": content})
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    (folder / "scenario.yaml").write_text(f"""
start: 6:00
end: 6:10
map: {map}
sides: {{red: , blue: }}
forces:
  R: {{side: red, arm: hq, at: {list(at)}}}
  B: {{side: blue, arm: hq, at: {list(at)}}}
  r: {{parent: R, arm: infantry, men: 1}}
  b: {{parent: B, arm: infantry, men: 1}}
""")
    return load(folder)


def in_metres(folder, *features, options=""):
    map = f"{{file: map.geojson, crs: local, {options}}}"
    return scenario_on(folder, map, {"map.geojson": list(features)})


def kinds(scenario):
    return [feature.kind for feature in scenario.setup.map.features]


def write_layer(path, features, crs=4326, layer=None):
    """A Shapefile or a layer of a GeoPackage, by the path's suffix."""
    from pyogrio.raw import write

    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    keys = sorted({key for feature in features for key in feature["properties"]})
    columns = [np.array([f["properties"].get(k) for f in features], dtype=object) for k in keys]
    named = {"crs": f"EPSG:{crs}", "layer": layer, "geometry_type": shapes[0].geom_type}
    write(path, shapely.to_wkb(shapes), columns, keys, encoding="UTF-8", **named)


def slope(crs, cell, count=60):
    """A grid round the middle that rises 2 m in 100 eastward and 1 m northward, and its corner."""
    x, y = spot(0, 0, crs)
    steps = (np.arange(count) - count / 2 + 0.5) * cell
    flat = f"+proj=aeqd +lon_0={MIDDLE[0]} +lat_0={MIDDLE[1]} +ellps=WGS84"
    into = Transformer.from_crs(crs, flat, always_xy=True).transform
    east, north = into(*np.meshgrid(x + steps, y - steps))
    return 200 + east * 0.02 + north * 0.01, (x - count * cell / 2, y - count * cell / 2)


def geotiff(heights, corner, cell, crs, bands=1, scale=1.0, unit="", **profile):
    import rasterio

    rows, columns = heights.shape
    transform = rasterio.Affine(cell, 0, corner[0], 0, -cell, corner[1] + rows * cell)
    profile = {"dtype": "float32", "crs": crs and f"EPSG:{crs}", "transform": transform, **profile}
    with rasterio.MemoryFile() as memory:
        with memory.open(
            driver="GTiff", width=columns, height=rows, count=bands, **profile
        ) as data:
            data.write(np.stack([heights / scale] * bands).astype(profile["dtype"]))
            data.scales, data.units = [scale] * bands, [unit] * bands
        return memory.read()


def ascii_grid(heights, corner, cell):
    rows, columns = heights.shape
    header = f"ncols {columns}\nnrows {rows}\nxllcorner {corner[0]}\nyllcorner {corner[1]}\n"
    body = "\n".join(" ".join(f"{height:.2f}" for height in row) for row in heights)
    return f"{header}CELLSIZE {cell}\nNODATA_value -9999\n{body}\n"


def packed(text):
    return gzip.compress(text.encode(), mtime=0)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def prj(crs):
    return CRS(crs).to_wkt("WKT1_ESRI")
