// Turns the controls into drawings. Text goes only through textContent.
/* global BALL_FLOATS, RADIUS, Camera, Drawing, NETWORKS, colorings, dot, element, followGestures, frames, scene */

const canvas = element("canvas");
const camera = new Camera(canvas);
let chosenId = null;
let drawing = null;

const digits = value => String(Number(value.toPrecision(6)));
const cssColor = color => `rgb(${color.map(part => 255 * part)})`;
const isShown = id => element(id).checked;
const currentFrame = () => frames[element("frame").value];
const shrinking = () => Object.keys(NETWORKS).some(isShown) ? scene.shrunkShare : 1;

/** A normal and a height. What is above that is left out. */
function cutPlane() {
  if (element("cut").value === "") return [0, 0, 0, 1];
  const axis = Number(element("cut").value), side = element("upper").checked ? -1 : 1;
  const place = camera.least[axis] + element("depth").value * (camera.greatest[axis] - camera.least[axis]);
  return [...[0, 1, 2].map(k => k === axis ? side : 0), side * place];
}

/** The side is chosen once, so that the view can then be turned around the cut. */
function faceCut() {
  element("upper").checked = camera.axes[2][element("cut").value] < 0;
}

/** The row of the ball that is seen at a place, or else of the nearest beside it, and whether it is hit. */
function ballAt(place) {
  const {balls} = currentFrame(), [right, top, toEye] = camera.axes, cut = cutPlane();
  const point = camera.pointAt(place), x = dot(point, right), y = dot(point, top);
  const shrink = shrinking(), pixel = camera.pixel;
  let best = {row: -1, miss: Infinity, nearness: -Infinity};
  for (let k = 0; k < balls.length; k += BALL_FLOATS) {
    const center = [balls[k], balls[k + 1], balls[k + 2]];
    if (dot(center, cut) > cut[3]) continue;
    const radius = Math.max(shrink * balls[k + RADIUS], pixel);
    const away = Math.hypot(dot(center, right) - x, dot(center, top) - y), miss = Math.max(away - radius, 0);
    const nearness = dot(center, toEye) + Math.sqrt(Math.max(radius * radius - away * away, 0));
    if (miss < best.miss || (miss === 0 && nearness > best.nearness)) best = {row: k / BALL_FLOATS, miss, nearness};
  }
  return {row: best.row, isHit: best.miss === 0};
}

function describeChosen(frame, row) {
  if (row < 0) return chosenId === null ? "" : `Ball ${chosenId} is not in this frame.`;
  const [x, y, z, radius, speed, contacts] = frame.balls.subarray(BALL_FLOATS * row);
  const center = [x, y, z].map((value, axis) => digits(scene.origin[axis] + scene.unit * value));
  const values = {id: frame.ids[row], x: center[0], y: center[1], z: center[2], radius: digits(scene.unit * radius),
                  speed: digits(speed), contacts, type: frame.types.length > 0 ? frame.types[row] : 1};
  if (frame.clumps[row]) values.clump = frame.clumps[row];
  return Object.entries(values).map(([name, value]) => name.padEnd(9) + value).join("\n");
}

function showLegend({range, swatches = []}) {
  element("scale").hidden = !range;
  if (range) [element("low").textContent, element("high").textContent] = range.map(digits);
  element("swatches").replaceChildren(...swatches.map(([name, color]) => {
    const swatch = document.createElement("span");
    swatch.textContent = name;
    swatch.style.borderColor = cssColor(color);
    return swatch;
  }));
}

function show() {
  const frame = currentFrame(), coloring = colorings[element("coloring").value];
  const chosen = chosenId === null ? -1 : frame.ids.indexOf(chosenId);
  showLegend(coloring);
  element("ball").textContent = describeChosen(frame, chosen);
  element("cutting").hidden = element("cut").value === "";
  element("status").textContent = [
    frames.length > 1 && `frame ${Number(element("frame").value) + 1} of ${frames.length}`,
    frame.step !== null && `step ${frame.step}`, frame.time > 0 && `time ${digits(frame.time)}`,
    `${frame.count} balls`].filter(Boolean).join(", ");
  if (!drawing) return;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const view = {...camera.uniforms, cut: cutPlane(), shrink: shrinking(), leastRadius: 0.7 * camera.pixel, chosen};
  drawing.draw(frame, coloring, view, isShown);
}

let isAsked = false;
function askToShow() {
  if (isAsked) return;
  isAsked = true;
  requestAnimationFrame(() => {
    isAsked = false;
    show();
  });
}

function startDrawing() {
  const context = canvas.getContext("webgl2", {alpha: false, antialias: false, preserveDrawingBuffer: true});
  drawing = context && new Drawing(context);
  element("alert").textContent = drawing ? "" : "This browser has no WebGL 2. Ask carom view for a .png instead.";
  show();
}

canvas.addEventListener("webglcontextlost", event => {
  event.preventDefault();  // Or the browser would never give it back.
  drawing = null;
  element("alert").textContent = "The browser has taken the graphics away. Reload the page if they do not come back.";
});
canvas.addEventListener("webglcontextrestored", startDrawing);

followGestures(canvas, camera, {
  // From close by, a pivot at another depth would swing all that is seen out of sight.
  beforeTurn() {
    const row = camera.isZoomedIn ? ballAt([0, 0]).row : -1;
    if (row >= 0) camera.pivotAsDeepAs(currentFrame().balls.subarray(BALL_FLOATS * row));
  },
  click(place) {
    const {row, isHit} = ballAt(place);
    chosenId = isHit ? currentFrame().ids[row] : null;
  },
  change: askToShow,
});

element("reset").onclick = () => {
  camera.reset();
  askToShow();
};
element("cut").onchange = faceCut;

let player = null;
element("play").onclick = () => {
  const advance = () => {
    element("frame").value = (Number(element("frame").value) + 1) % frames.length;
    askToShow();
  };
  player = player ? clearInterval(player) : setInterval(advance, Math.max(40, Math.min(250, 3000 / frames.length)));
  element("play").textContent = player ? "Pause" : "Play";
};

// A browser would bring back the controls after Back, and not the view, so the page keeps both itself.
const controls = [...document.querySelectorAll("input, select")];
const settingOf = control => control.type === "checkbox" ? "checked" : "value";
window.onpagehide = () => sessionStorage.setItem(location.pathname, JSON.stringify(
  {bounds: scene.bounds, pose: camera.pose, settings: controls.map(control => control[settingOf(control)])}));

function comeBack() {
  if (!performance.getEntriesByType("navigation").some(({type}) => type === "back_forward")) return;
  const left = JSON.parse(sessionStorage.getItem(location.pathname));
  if (!left || String(left.bounds) !== String(scene.bounds)) return;
  camera.pose = left.pose;
  controls.forEach((control, k) => (control[settingOf(control)] = left.settings[k]));
}

document.title = element("title").textContent = scene.title;
element("notes").textContent = scene.notes.join("\n");
element("legend").style.background = `linear-gradient(to right, ${scene.palette.map(cssColor)})`;
element("coloring").value = scene.coloring;
element("cut").value = scene.cut;
if (scene.network) element(scene.network === "contacts" ? "pairs" : scene.network).checked = true;
for (const [id, member] of [["forces", "chains"], ["bonds", "bonds"]])
  element(id).parentElement.hidden = !isShown(id) && frames.every(frame => frame[member].length === 0);
element("frame").max = frames.length - 1;
element("frame").hidden = element("play").hidden = frames.length === 1;
faceCut();
window.oninput = window.onchange = window.onresize = askToShow;
window.onpageshow = () => {
  comeBack();
  show();
};
startDrawing();
