const MOST_ZOOM = 2000;

// A flat map may be stretched along one axis, up to `mostStretch` times, to fill the canvas.
function boxAround(points, dims, mostStretch) {
  const centre = [], extent = [];
  for (let d = 0; d < dims; d++) {
    let low = Infinity, high = -Infinity;
    for (let i = d; i < points.length; i += dims) {
      if (points[i] < low) low = points[i];
      if (points[i] > high) high = points[i];
    }
    centre.push((low + high) / 2);
    extent.push(high - low || 1);
  }
  return { dims, mostStretch, centre, extent };
}

// Turns map coordinates into pixels: pan and zoom, and rotation for three dimensions.
class Camera {
  constructor() {
    this.covered = 0; // pixels at the left that something else stands on
    this.reset();
  }

  reset() {
    Object.assign(this, { zoom: 1, panX: this.covered / 2, panY: 0, yaw: 0.5, pitch: 0.35 });
  }

  isUntouched() {
    return this.zoom === 1 && this.panX === this.covered / 2 && this.panY === 0;
  }

  frame(box) {
    Object.assign(this, box);
  }

  // Returns x, y pairs in pixels.
  project(points, width, height, pixels = new Float32Array((2 * points.length) / this.dims)) {
    const { dims, extent, centre: [midX, midY, midZ] } = this, count = points.length / dims;
    const left = width / 2 + this.panX, top = height / 2 + this.panY;
    const fits = dims === 2
      ? [(width - this.covered - Math.min(110, width / 7)) / extent[0], (height - 40) / extent[1]]
      : Array(2).fill((Math.min(width, height) - 40) / Math.max(...extent));
    const most = Math.min(...fits) * this.mostStretch;
    const [scaleX, scaleY] = (this.scales = fits.map((fit) => Math.max(Math.min(fit, most), 1e-9) * this.zoom));
    const [cosYaw, sinYaw] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    const [cosPitch, sinPitch] = [Math.cos(this.pitch), Math.sin(this.pitch)];
    for (let i = 0; i < count; i++) {
      let x = points[i * dims] - midX, y = points[i * dims + 1] - midY;
      if (dims === 3) {
        const z = points[i * 3 + 2] - midZ, depth = z * cosYaw - x * sinYaw;
        x = x * cosYaw + z * sinYaw;
        y = y * cosPitch - depth * sinPitch;
      }
      pixels[2 * i] = left + x * scaleX;
      pixels[2 * i + 1] = top - y * scaleY;
    }
    return pixels;
  }

  // Zoom about a point given relative to the middle of the canvas.
  zoomAt(factor, x, y) {
    const applied = Math.min(Math.max(this.zoom * factor, 0.3), MOST_ZOOM) / this.zoom;
    this.zoom *= applied;
    this.panX = x + (this.panX - x) * applied;
    this.panY = y + (this.panY - y) * applied;
  }

  // The steps of a flight to a point given relative to the middle. A long way is flown at a lower zoom.
  flight(x, y, factor, width) {
    const { zoom, panX, panY } = this, rise = Math.max(Math.hypot(x, y) / width - 0.5, 0);
    return (t) => {
      const grown = factor ** t / (1 + rise * Math.sin(Math.PI * t)), ahead = (1 - t) * Math.min(grown, 1);
      this.zoom = zoom * grown;
      this.panX = x * ahead + (panX - x) * grown;
      this.panY = y * ahead + (panY - y) * grown;
    };
  }

  drag(dx, dy, rotate) {
    if (rotate) {
      this.yaw += dx / 200;
      this.pitch += dy / 200;
    } else {
      this.panX += dx;
      this.panY += dy;
    }
  }

  // The twelve edges of the box around a 3-D map, which show how it is turned.
  boxEdges() {
    const corner = (bits) => this.centre.map((value, d) => value + ((bits >> d) & 1 ? 0.5 : -0.5) * this.extent[d]);
    const ends = [];
    for (let bits = 0; bits < 8; bits++) {
      for (const axis of [1, 2, 4]) if (!(bits & axis)) ends.push(...corner(bits), ...corner(bits | axis));
    }
    return ends;
  }
}
