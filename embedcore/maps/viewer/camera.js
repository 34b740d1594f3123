// Turns map coordinates into pixels: pan and zoom, and rotation for three dimensions.
class Camera {
  constructor() {
    this.covered = 0; // pixels at the left that something else stands on
    this.reset();
  }

  reset() {
    Object.assign(this, { zoom: 1, panX: this.covered / 2, panY: 0, yaw: 0.5, pitch: 0.35 });
  }

  // A flat map may be stretched along one axis, up to `mostStretch` times, to fill the canvas.
  frame(points, dims, mostStretch) {
    const low = Array(dims).fill(Infinity), high = Array(dims).fill(-Infinity);
    points.forEach((value, i) => {
      low[i % dims] = Math.min(low[i % dims], value);
      high[i % dims] = Math.max(high[i % dims], value);
    });
    Object.assign(this, { dims, mostStretch });
    this.centre = low.map((value, d) => (value + high[d]) / 2);
    this.extent = low.map((value, d) => high[d] - value || 1);
  }

  // Returns x, y pairs in pixels.
  project(points, width, height) {
    const { dims, centre, extent } = this, count = points.length / dims, pixels = new Float32Array(2 * count);
    const fits = dims === 2
      ? [(width - this.covered - 110) / extent[0], (height - 40) / extent[1]]
      : Array(2).fill((Math.min(width, height) - 40) / Math.max(...extent));
    const most = Math.min(...fits) * this.mostStretch;
    const [scaleX, scaleY] = (this.scales = fits.map((fit) => Math.max(Math.min(fit, most), 1e-9) * this.zoom));
    const [cosYaw, sinYaw] = [Math.cos(this.yaw), Math.sin(this.yaw)];
    const [cosPitch, sinPitch] = [Math.cos(this.pitch), Math.sin(this.pitch)];
    for (let i = 0; i < count; i++) {
      let x = points[i * dims] - centre[0], y = points[i * dims + 1] - centre[1];
      if (dims === 3) {
        const z = points[i * 3 + 2] - centre[2], depth = z * cosYaw - x * sinYaw;
        x = x * cosYaw + z * sinYaw;
        y = y * cosPitch - depth * sinPitch;
      }
      pixels[2 * i] = width / 2 + this.panX + x * scaleX;
      pixels[2 * i + 1] = height / 2 + this.panY - y * scaleY;
    }
    return pixels;
  }

  // Zoom about a point given relative to the middle of the canvas.
  zoomAt(factor, x, y) {
    const applied = Math.min(Math.max(this.zoom * factor, 0.3), 2000) / this.zoom;
    this.zoom *= applied;
    this.panX = x + (this.panX - x) * applied;
    this.panY = y + (this.panY - y) * applied;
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
