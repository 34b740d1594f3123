// The pointer, the wheel and the keys on a WordMap's canvas.
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 1.6, "=": 1.6, "-": 1 / 1.6 };

function listenForGestures(map) {
  const { canvas, camera } = map, pointers = new Map(), isLassoing = () => map.root.classList.contains("lassoing");
  let travelled = 0;
  canvas.onwheel = (event) => {
    if (map.scene?.wheelScrolls && !event.ctrlKey && camera.zoom <= 1) return;
    event.preventDefault();
    map.zoomAt(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
  };
  canvas.onpointerdown = (event) => {
    if (!map.drawn) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
    map.motions.delete("flight");
    travelled = pointers.size > 1 ? Infinity : 0;
    map.lasso = isLassoing() && pointers.size === 1 ? [event.offsetX, event.offsetY] : null;
  };
  canvas.onpointermove = (event) => {
    const { offsetX: x, offsetY: y } = event, from = pointers.get(event.pointerId);
    map.hover(from ? null : map.wordAt(x, y));
    if (!from) return;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const gap = ([px, py]) => Math.hypot(px - other[0], py - other[1]) || 1;
    if (other) map.zoomAt(gap([x, y]) / gap(from), ...other);
    else if (map.lasso) map.extendLasso(x, y);
    else map.drag(x - from[0], y - from[1], map.scene.dims === 3 && !event.shiftKey);
    travelled += Math.hypot(x - from[0], y - from[1]);
    pointers.set(event.pointerId, [x, y]);
  };
  canvas.onpointerleave = () => map.hover(null);
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const isTouch = event.pointerType === "touch", isClick = travelled < (isTouch ? 12 : 5) && event.type === "pointerup";
    const word = isClick ? map.wordAt(event.offsetX, event.offsetY, isTouch ? 22 : 12) : null;
    if (map.lasso) map.closeLasso();
    else if (word != null) map.choose(word);
    map.redraw();
  };
  // After a click the arrows still belong to the page, where they step through a lecture.
  canvas.onfocus = () => canvas.classList.toggle("takes-keys", canvas.matches(":focus-visible"));
  canvas.onkeydown = (event) => {
    const arrow = ARROWS[event.key], factor = ZOOM_KEYS[event.key];
    if (!canvas.matches(".takes-keys") || !map.pixels || event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) camera.drag(60 * arrow[0], 60 * arrow[1], map.scene.dims === 3 && !event.shiftKey);
    else if (factor) map.zoomAt(factor, canvas.clientWidth / 2, canvas.clientHeight / 2);
    else if (event.key === "Enter" && isLassoing()) map.selectInView();
    else return;
    event.preventDefault();
    event.stopPropagation();
    map.redraw();
  };
}

// The points inside an outline, by the even-odd rule. Each row of pixels finds its crossings once.
function insideOutline(outline, ids, pixels) {
  const crossings = [];
  for (let a = 0, b = outline.length - 2; a < outline.length; b = a, a += 2) {
    const [xa, ya, xb, yb] = [outline[a], outline[a + 1], outline[b], outline[b + 1]];
    for (let row = Math.max(Math.ceil(Math.min(ya, yb)), 0); row < Math.max(ya, yb); row++) {
      (crossings[row] ??= []).push(xa + ((row - ya) / (yb - ya)) * (xb - xa));
    }
  }
  return ids.filter((i) => crossings[Math.round(pixels[2 * i + 1])]?.reduce((odd, x) => odd !== pixels[2 * i] < x, false));
}
