// Reads the scene and its frames from the page.
/* exported BALL_FLOATS, RADIUS, SPEED, CONTACTS, dot, frames */
"use strict";

// A ball is x, y and z, and then these.
const [RADIUS, SPEED, CONTACTS, BALL_FLOATS] = [3, 4, 5, 6];

const element = id => document.getElementById(id);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const scene = JSON.parse(element("scene").textContent);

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
  types: arrayOf(frame.types, Uint32Array),
  clumps: arrayOf(frame.clumps, BigUint64Array),
  pairs: arrayOf(frame.pairs, Uint32Array),
  bonds: arrayOf(frame.bonds, Uint32Array),
  chains: arrayOf(frame.chains, Float32Array),
  cubes: arrayOf(frame.cubes, Float32Array),
  walls: frame.walls.map(wall => ({...wall, triangles: arrayOf(wall.triangles, Float32Array)})),
}));
