// Turns pointers, the wheel and keys into moves of a camera.
/* exported followGestures */

/** `on` has what to call: beforeTurn(), click(place) and change(). */
function followGestures(canvas, camera, on) {
  const placeOf = event => {
    const {left, top, width, height} = canvas.getBoundingClientRect();
    return [event.clientX - left - width / 2, top + height / 2 - event.clientY];
  };
  const between = (a, b) => [b[0] - a[0], b[1] - a[1]];
  const pointers = new Map();
  let travel = 0;

  /** Two fingers zoom and move, and never turn. */
  function pinch(from, to, other) {
    const [before, after] = [from, to].map(place => Math.hypot(...between(place, other)));
    if (before > 0 && after > 0) camera.zoom(after / before, other.map((value, k) => (value + from[k]) / 2));
    camera.move(between(from, to).map(value => value / 2));
  }

  let hasPinched = false;
  canvas.onpointerdown = event => {
    hasPinched = pointers.size > 0;
    if (!hasPinched) travel = 0;
    pointers.set(event.pointerId, placeOf(event));
    canvas.setPointerCapture(event.pointerId);
    on.beforeTurn();
  };
  canvas.onpointermove = event => {
    if (!pointers.has(event.pointerId)) return;
    const from = pointers.get(event.pointerId), to = placeOf(event);
    const other = [...pointers].find(([id]) => id !== event.pointerId);
    pointers.set(event.pointerId, to);
    travel += Math.hypot(...between(from, to));
    if (other) pinch(from, to, other[1]);
    else if (event.shiftKey || hasPinched) camera.move(between(from, to));
    else camera.turn(between(from, to));
    on.change();
  };
  canvas.onpointerup = event => {
    if (pointers.delete(event.pointerId) && !hasPinched && travel < 4) on.click(placeOf(event));
    on.change();
  };
  canvas.onpointercancel = event => pointers.delete(event.pointerId);

  // A touchpad sends many small steps, and its pinch comes with the control key.
  canvas.addEventListener("wheel", event => {
    event.preventDefault();
    const pixels = event.deltaY * [1, 33, 400][event.deltaMode];
    const rate = event.ctrlKey ? 0.01 : 0.0015;
    camera.zoom(Math.exp(-Math.max(-0.5, Math.min(0.5, rate * pixels))), placeOf(event));
    on.change();
  }, {passive: false});

  const arrows = {ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, 20], ArrowDown: [0, -20]};
  const zooms = {"+": 1.2, "=": 1.2, "-": 1 / 1.2};
  window.onkeydown = event => {
    const isForControl = event.target.matches("select, input[type=range]");
    if (isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in arrows) {
      on.beforeTurn();
      camera[event.shiftKey ? "move" : "turn"](arrows[event.key]);
    } else if (event.key in zooms) {
      camera.zoom(zooms[event.key], [0, 0]);
    } else if (event.key === "Home") {
      camera.reset();
    } else {
      return;
    }
    event.preventDefault();
    on.change();
  };
}
