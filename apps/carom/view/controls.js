// Reads the scene from the page, and turns the controls into drawings. Text goes only through textContent.

const element = id => document.getElementById(id);
const scene = JSON.parse(element("scene").textContent);
const canvas = element("canvas");
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const digits = value => String(Number(value.toPrecision(6)));

const arrays = new Map();
function arrayOf(blob, Type) {
  const key = Type.name + blob;
  if (!arrays.has(key)) {
    const text = atob(element("blob" + blob).textContent), bytes = new Uint8Array(text.length);
    for (let k = 0; k < text.length; ++k) bytes[k] = text.charCodeAt(k);
    arrays.set(key, new Type(bytes.buffer));
  }
  return arrays.get(key);
}

const frames = scene.frames.map(frame => ({
  ...frame,
  balls: arrayOf(frame.balls, Float32Array),
  ids: arrayOf(frame.ids, BigUint64Array),
  pairs: arrayOf(frame.pairs, Uint32Array),
  cubes: arrayOf(frame.cubes, Float32Array),
  walls: frame.walls.map(wall => ({...wall, triangles: arrayOf(wall.triangles, Float32Array)})),
}));

/** Over all frames, so that a color keeps its meaning as they play. */
function rangeOf(column) {
  let low = Infinity, high = -Infinity;
  for (const {balls} of frames) {
    for (let k = column; k < balls.length; k += BALL_FLOATS) {
      low = Math.min(low, balls[k]);
      high = Math.max(high, balls[k]);
    }
  }
  return low <= high ? [low, high] : [0, 0];
}

const colorings = {
  speed: {weights: [1, 0, 0], range: rangeOf(4), unit: 1},
  radius: {weights: [0, 1, 0], range: rangeOf(3), unit: scene.unit},
  contacts: {weights: [0, 0, 1], range: rangeOf(5), unit: 1},
};

const least = scene.bounds.slice(0, 3), greatest = scene.bounds.slice(3);
const reach = 0.5 * Math.hypot(...greatest.map((value, axis) => value - least[axis]));
const camera = {
  turn: scene.turn, tilt: scene.tilt, halfSize: reach,
  center: least.map((value, axis) => 0.5 * (value + greatest[axis])),
};
let chosenId = null;

const currentFrame = () => frames[element("frame").value];
const lengthOfPixel = () => 2 * camera.halfSize / Math.min(canvas.clientWidth, canvas.clientHeight);
const shrinking = () => element("pairs").checked ? 0.3 : 1;

/** To the right, to the top, and toward the eye. */
function cameraAxes() {
  const [s, c] = [Math.sin(camera.turn), Math.cos(camera.turn)];
  const [rise, run] = [Math.sin(camera.tilt), Math.cos(camera.tilt)];
  return [[0, c, s], [run, -s * rise, c * rise], [rise, s * run, -c * run]]
      .map(fromUp => [0, 1, 2].map(axis => fromUp[(axis - scene.up + 3) % 3]));
}

/** A normal and a height. What is left out is the side that faces the eye. */
function cutPlane() {
  if (element("cut").value === "") return [0, 0, 0, 1];
  const axis = Number(element("cut").value), side = cameraAxes()[2][axis] < 0 ? -1 : 1;
  const place = least[axis] + element("depth").value * (greatest[axis] - least[axis]);
  return [...[0, 1, 2].map(k => k === axis ? side : 0), side * place];
}

function describeBall(frame, row) {
  if (row < 0) return "";
  const [x, y, z, radius, speed, contacts] = frame.balls.subarray(BALL_FLOATS * row);
  const center = [x, y, z].map((value, axis) => digits(scene.origin[axis] + scene.unit * value));
  const values = {id: frame.ids[row], x: center[0], y: center[1], z: center[2],
                  radius: digits(scene.unit * radius), speed: digits(speed), contacts};
  return Object.entries(values).map(([name, value]) => name.padEnd(9) + value).join("\n");
}

function show() {
  const frame = currentFrame(), {weights, range, unit} = colorings[element("coloring").value];
  const chosen = chosenId === null ? -1 : frame.ids.indexOf(chosenId);
  element("low").textContent = digits(unit * range[0]);
  element("high").textContent = digits(unit * range[1]);
  element("ball").textContent = describeBall(frame, chosen);
  element("depth").disabled = element("cut").value === "";
  element("status").textContent = [
    frames.length > 1 && `frame ${Number(element("frame").value) + 1} of ${frames.length}`,
    frame.step !== null && `step ${frame.step}`, frame.time > 0 && `time ${digits(frame.time)}`,
    `${frame.count} balls`].filter(Boolean).join(", ");
  if (!drawing) return;

  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pixel = lengthOfPixel();
  const scale = [2 / (pixel * canvas.clientWidth), 2 / (pixel * canvas.clientHeight), -0.25 / reach];
  drawing.draw(
      frame, {axes: cameraAxes(), center: camera.center, scale, cut: cutPlane()},
      {palette: scene.palette, weights, range, shrink: shrinking(), leastRadius: 0.7 * pixel, chosen},
      {walls: element("walls").checked, pairs: element("pairs").checked, cubes: element("cubes").checked});
}

let isAsked = false;
function askToShow() {
  if (!isAsked) requestAnimationFrame(() => { isAsked = false; show(); });
  isAsked = true;
}

function choose(event) {
  const {balls, ids} = currentFrame(), axes = cameraAxes(), cut = cutPlane(), pixel = lengthOfPixel();
  const x = pixel * (event.offsetX - canvas.clientWidth / 2) + dot(camera.center, axes[0]);
  const y = pixel * (canvas.clientHeight / 2 - event.offsetY) + dot(camera.center, axes[1]);
  const shrink = shrinking();
  let nearest = -Infinity;
  chosenId = null;
  ids.forEach((id, row) => {
    const ball = balls.subarray(BALL_FLOATS * row, BALL_FLOATS * row + 4);
    const square = Math.max(shrink * ball[3], pixel) ** 2 - (dot(ball, axes[0]) - x) ** 2 - (dot(ball, axes[1]) - y) ** 2;
    const nearness = dot(ball, axes[2]) + Math.sqrt(square);
    if (nearness > nearest && dot(ball, cut) <= cut[3]) [nearest, chosenId] = [nearness, id];
  });
}

let drag = null;
canvas.onpointerdown = event => {
  drag = {x: event.clientX, y: event.clientY, distance: 0};
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = event => {
  if (!drag) return;
  const [across, down] = [event.clientX - drag.x, event.clientY - drag.y];
  drag = {x: event.clientX, y: event.clientY, distance: drag.distance + Math.hypot(across, down)};
  if (event.shiftKey) {
    const [right, top] = cameraAxes();
    camera.center = camera.center.map((value, k) => value + lengthOfPixel() * (down * top[k] - across * right[k]));
  } else {
    camera.turn -= 0.008 * across;
    camera.tilt = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, camera.tilt + 0.008 * down));
  }
  askToShow();
};
canvas.onpointerup = event => {
  if (drag && drag.distance < 4) choose(event);
  drag = null;
  askToShow();
};
canvas.onwheel = event => {
  event.preventDefault();
  camera.halfSize *= Math.exp(0.15 * Math.sign(event.deltaY));
  askToShow();
};

let player = null;
element("play").onclick = () => {
  const advance = () => {
    element("frame").value = (Number(element("frame").value) + 1) % frames.length;
    askToShow();
  };
  player = player ? clearInterval(player) : setInterval(advance, Math.max(40, Math.min(250, 3000 / frames.length)));
  element("play").textContent = player ? "Pause" : "Play";
};

const context = canvas.getContext("webgl2", {alpha: false, antialias: false, preserveDrawingBuffer: true});
const drawing = context && new Drawing(context);
if (!drawing) scene.notes.push("This browser has no WebGL 2. Ask carom view for a .png instead.");
document.title = element("title").textContent = scene.title;
element("notes").textContent = scene.notes.join("\n");
element("legend").style.background =
    `linear-gradient(to right, ${scene.palette.map(color => `rgb(${color.map(part => 255 * part)})`)})`;
element("coloring").value = scene.coloring;
element("cut").value = scene.cut;
element("frame").max = frames.length - 1;
element("frame").hidden = element("play").hidden = frames.length === 1;
window.oninput = window.onchange = window.onresize = askToShow;
show();
