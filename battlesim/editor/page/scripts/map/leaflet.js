// Leaflet, on a flat plane. A point is [east, north] in metres; Leaflet puts north first.

export const { L } = window;

export const latLng = ([x, y]) => L.latLng(y, x);
export const pointOf = ({ lng, lat }) => [lng, lat];

/** At zoom 0 a pixel is a metre. */
export function plainMap(element) {
  const map = L.map(element, {
    crs: L.CRS.Simple,
    center: [0, 0],
    zoom: 0,
    minZoom: -11,
    maxZoom: 2,
    zoomSnap: 0,
    zoomDelta: 0.6,
    wheelPxPerZoomLevel: 300,
    zoomAnimation: false,
    doubleClickZoom: false,
    attributionControl: false,
  });
  new ResizeObserver(() => element.clientWidth && map.invalidateSize()).observe(element);
  return map;
}

/** A mark that the style `kind` draws. The lists serve the keyboard, so it is no stop for Tab. */
export function markerOf(point, kind, { text = "", size = 20, offset = [0, 0], ...options } = {}) {
  const html = Object.assign(document.createElement("span"), { textContent: text });
  const iconAnchor = offset.map((pixels) => size / 2 - pixels);
  const icon = L.divIcon({ html, className: `mark ${kind}`, iconSize: [size, size], iconAnchor });
  return L.marker(latLng(point), { icon, keyboard: false, pmIgnore: true, ...options });
}
