// The ways to color balls, as ball_colors.cpp has them for a picture. Each is over all frames, so that a color
// keeps its meaning as they play.
/* global BALL_FLOATS, RADIUS, SPEED, CONTACTS, frames, scene */
/* exported colorings, colorsOf */

function byScale(column, unit) {
  let low = Infinity, high = -Infinity;
  for (const {balls} of frames) {
    for (let k = column; k < balls.length; k += BALL_FLOATS) {
      low = Math.min(low, balls[k]);
      high = Math.max(high, balls[k]);
    }
  }
  const shades = Array.from({length: 256}, (_, k) => {
    const place = k / 255.01 * (scene.palette.length - 1), below = Math.floor(place);
    return scene.palette[below].map((part, c) => part + (place - below) * (scene.palette[below + 1][c] - part));
  });
  const shareOf = value => high > low ? (value - low) / (high - low) : 0.5;
  return {
    range: low <= high ? [unit * low, unit * high] : [0, 0],
    colorAt: ({balls}, row) => shades[Math.round(255 * shareOf(balls[BALL_FLOATS * row + column]))],
  };
}

function byType() {
  const seen = new Set();
  for (const {types, ids} of frames) {
    if (types.length < ids.length) seen.add(1);
    for (const type of types) seen.add(type);
  }
  const colors = new Map(
    [...seen].sort((a, b) => a - b).map((type, k) => [type, scene.swatches[k % scene.swatches.length]]));
  return {
    swatches: [...colors].slice(0, 3 * scene.swatches.length),
    colorAt: ({types}, row) => colors.get(types.length > 0 ? types[row] : 1),
  };
}

function byClump() {
  const swatchOf = clump =>
    Math.floor((Math.imul(Number(BigInt.asUintN(32, clump)), 2654435761) >>> 0) / 2 ** 32 * scene.swatches.length);
  return {
    swatches: [["one", scene.swatches[0]], ["another", scene.swatches[1]], ["none", scene.noClumpColor]],
    colorAt: ({clumps}, row) => clumps[row] ? scene.swatches[swatchOf(clumps[row])] : scene.noClumpColor,
  };
}

const colorings = {
  speed: byScale(SPEED, 1),
  radius: byScale(RADIUS, scene.unit),
  contacts: byScale(CONTACTS, 1),
  type: byType(),
  clump: byClump(),
};

function colorsOf(frame, coloring) {
  const colors = new Float32Array(3 * frame.ids.length);
  for (let row = 0; row < frame.ids.length; ++row) colors.set(coloring.colorAt(frame, row), 3 * row);
  return colors;
}
