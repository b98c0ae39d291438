// Draws a frame with WebGL 2. A ball or a stick is one square, on which the fragment shader works out its shape.
/* global BALL_FLOATS, RADIUS, colorsOf, frames, scene */
/* exported Drawing, NETWORKS */

const SHARED = `#version 300 es
  precision highp float;
  uniform mat3 axes;
  uniform vec3 center, scale;
  uniform vec4 cut;
  vec3 seen(vec3 point) { return (point - center) * axes; }
  bool isCut(vec3 point) { return dot(cut.xyz, point) > cut.w; }`;

const BALL_SHADERS = [`
  layout(location = 0) in vec4 ball;
  layout(location = 1) in vec3 ownColor;
  uniform float shrink, leastRadius, chosen;
  out vec2 corner;
  flat out vec3 color;
  flat out vec2 depths;
  void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    float radius = max(ball.w * shrink, leastRadius);
    vec3 middle = seen(ball.xyz);
    color = gl_InstanceID == int(chosen) ? vec3(1.0, 0.15, 0.3) : ownColor;
    depths = vec2(middle.z, radius) * scale.z;
    gl_Position = isCut(ball.xyz) ? vec4(2, 2, 2, 1) : vec4((middle + vec3(corner * radius, 0)) * scale, 1);
  }`, `
  in vec2 corner;
  flat in vec3 color;
  flat in vec2 depths;
  out vec4 paint;
  void main() {
    if (dot(corner, corner) > 1.0) discard;
    vec3 normal = vec3(corner, sqrt(1.0 - dot(corner, corner)));
    float sun = max(dot(normal, vec3(-2, 3, 6) / 7.0), 0.0);
    paint = vec4(color * (0.25 + 0.35 * normal.z + 0.45 * sun) + 0.25 * pow(sun, 40.0), 1);
    gl_FragDepth = 0.5 + 0.5 * (depths.x + depths.y * normal.z);
  }`];

const STICK_SHADERS = [`
  layout(location = 0) in vec4 start;
  layout(location = 1) in vec4 end;
  uniform float leastRadius;
  uniform vec3 weakColor, strongColor;
  flat out vec3 color;
  out float across;
  out vec2 depths;
  void main() {
    vec3 from = seen(start.xyz), to = seen(end.xyz);
    color = mix(weakColor, strongColor, end.w);
    vec2 side = vec2(from.y - to.y, to.x - from.x);
    float radius = max(start.w, leastRadius);
    across = float(gl_VertexID & 1) * 2.0 - 1.0;
    vec3 place = (gl_VertexID < 2 ? from : to) + vec3(across * radius * side / max(length(side), 1e-30), 0);
    depths = vec2(place.z, radius) * scale.z;
    gl_Position = isCut(start.xyz) || isCut(end.xyz) ? vec4(2, 2, 2, 1) : vec4(place * scale, 1);
  }`, `
  in float across;
  in vec2 depths;
  flat in vec3 color;
  out vec4 paint;
  void main() {
    float facing = sqrt(max(1.0 - across * across, 0.0));
    paint = vec4((0.45 + 0.65 * facing) * color, 1);
    gl_FragDepth = 0.5 + 0.5 * (depths.x + depths.y * facing);
  }`];

// A wall that turns is checkered, or a drum would seem to stand still.
const FLAT_SHADERS = [`
  layout(location = 0) in vec3 point;
  uniform mat3 turned;
  uniform vec3 shift;
  out vec3 home, place;
  void main() {
    home = point;
    place = turned * point + shift;
    gl_Position = vec4(seen(place) * scale, 1);
  }`, `
  in vec3 home, place;
  uniform vec4 color;
  uniform float checksPerLength;
  out vec4 paint;
  void main() {
    vec3 normal = cross(dFdx(place) * scale.x, dFdy(place) * scale.x);
    if (isCut(place)) discard;
    paint = color;
    if (color.a < 0.3) paint.a -= 0.16 * abs(dot(normalize(normal), axes[2]));
    if (mod(dot(floor(checksPerLength * home + 0.3183), vec3(1)), 2.0) > 0.5) paint.a += 0.12;
  }`];

const STICK_FLOATS = 8;  // Its start, its radius, its end and the strength of its color.

/** `rows` has `width` numbers for each: two balls, and then its radius over theirs, unless that is `radius`. */
function sticksOf({balls}, rows, width, radius) {
  const sticks = new Float32Array(STICK_FLOATS * rows.length / width);
  let next = 0;
  for (let k = 0; k < rows.length; k += width) {
    const a = BALL_FLOATS * rows[k], b = BALL_FLOATS * rows[k + 1];
    const length = Math.hypot(balls[a] - balls[b], balls[a + 1] - balls[b + 1], balls[a + 2] - balls[b + 2]);
    if (length > 2 * (balls[a + RADIUS] + balls[b + RADIUS])) continue;  // They touch across a periodic seam.
    for (let axis = 0; axis < 3; ++axis) {
      sticks[next + axis] = balls[a + axis];
      sticks[next + 4 + axis] = balls[b + axis];
    }
    sticks[next + 3] = Math.min(balls[a + RADIUS], balls[b + RADIUS]) * (width > 2 ? rows[k + 2] : radius);
    sticks[next + 7] = width > 2 ? Math.min(rows[k + 2] / scene.strongChain, 1) : 1;
    next += STICK_FLOATS;
  }
  return sticks.subarray(0, next);
}

/** By the ids of their controls, and in the order of scene.networkColors. */
const NETWORKS = {
  forces: frame => sticksOf(frame, frame.chains, 3),
  bonds: frame => sticksOf(frame, frame.bonds, 2, scene.bondRadius),
  pairs: frame => sticksOf(frame, frame.pairs, 2, 0.08),
};

/** For the triangles of each wall that turns in any frame. */
function checksOfTurningWalls() {
  const checks = new Map();
  for (const {triangles, axes} of frames.flatMap(frame => frame.walls)) {
    if (checks.has(triangles) || axes.every((axis, k) => axis[k] === 1)) continue;
    const [low, high] = [[Infinity, Infinity, Infinity], [-Infinity, -Infinity, -Infinity]];
    triangles.forEach((value, k) => {
      low[k % 3] = Math.min(low[k % 3], value);
      high[k % 3] = Math.max(high[k % 3], value);
    });
    checks.set(triangles, 5 / Math.max(...high.map((value, axis) => value - low[axis])));
  }
  return checks;
}

function cubeLines({cubes}) {
  const ends = [0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7];
  return new Float32Array(12 * cubes.length).map((_, k) => {
    const axis = k % 3, corner = ends[Math.floor(k / 3) % 24];
    return cubes[6 * Math.floor(k / 72) + 3 * (corner >> axis & 1) + axis];
  });
}

class Drawing {
  constructor(gl) {
    this.gl = gl;
    this.ballProgram = this.link(BALL_SHADERS);
    this.stickProgram = this.link(STICK_SHADERS);
    this.flatProgram = this.link(FLAT_SHADERS);
    this.buffers = new Map();
    this.checks = checksOfTurningWalls();
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(1, 1, 1, 1);
  }

  link(sources) {
    const gl = this.gl, program = gl.createProgram();
    [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, k) => {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, SHARED + sources[k]);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS) && !gl.isContextLost())
      throw new Error(gl.getProgramInfoLog(program));
    return program;
  }

  use(program, uniforms) {
    const gl = this.gl;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const place = gl.getUniformLocation(program, name), numbers = [value].flat(2);
      if (numbers.length === 9) gl.uniformMatrix3fv(place, false, numbers);
      else gl[`uniform${numbers.length}fv`](place, numbers);
    }
  }

  /** Binds the buffer of one role, and fills it only if its sources have changed. Returns its length. */
  bind(role, numbersOf, ...sources) {
    const gl = this.gl;
    if (!this.buffers.has(role)) this.buffers.set(role, {buffer: gl.createBuffer(), sources: []});
    const held = this.buffers.get(role);
    gl.bindBuffer(gl.ARRAY_BUFFER, held.buffer);
    if (sources.some((source, k) => source !== held.sources[k])) {
      const numbers = numbersOf(...sources);
      gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
      Object.assign(held, {sources, length: numbers.length});
    }
    return held.length;
  }

  point(location, size, stride, offset, perInstance) {
    const gl = this.gl;
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * stride, 4 * offset);
    gl.vertexAttribDivisor(location, perInstance ? 1 : 0);
  }

  drawBalls(frame, coloring, uniforms) {
    this.use(this.ballProgram, uniforms);
    this.bind("balls", ({balls}) => balls, frame);
    this.point(0, 4, BALL_FLOATS, 0, true);
    this.bind("colors", colorsOf, frame, coloring);
    this.point(1, 3, 3, 0, true);
    this.gl.drawArraysInstanced(this.gl.TRIANGLE_STRIP, 0, 4, frame.ids.length);
  }

  drawSticks(length, uniforms) {
    this.use(this.stickProgram, uniforms);
    this.point(0, 4, STICK_FLOATS, 0, true);
    this.point(1, 4, STICK_FLOATS, 4, true);
    this.gl.drawArraysInstanced(this.gl.TRIANGLE_STRIP, 0, 4, length / STICK_FLOATS);
  }

  drawFlat(mode, length, uniforms) {
    const atHome = {turned: [1, 0, 0, 0, 1, 0, 0, 0, 1], shift: [0, 0, 0], checksPerLength: 0};
    this.use(this.flatProgram, {...atHome, ...uniforms});
    this.point(0, 3, 3, 0, false);
    this.gl.drawArrays(mode, 0, length / 3);
  }

  /** `view` is uniforms, and `isShown` takes the id of a control. */
  draw(frame, coloring, view, isShown) {
    const gl = this.gl;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.drawBalls(frame, coloring, view);
    Object.entries(NETWORKS).forEach(([name, sticks], k) => {
      const colors = {weakColor: scene.weakChainColor, strongColor: scene.networkColors[k]};
      if (isShown(name)) this.drawSticks(this.bind(name, sticks, frame), {...view, ...colors});
    });
    gl.disableVertexAttribArray(1);

    gl.depthMask(false);
    if (isShown("cubes"))
      this.drawFlat(gl.LINES, this.bind("cubes", cubeLines, frame), {...view, color: [0.1, 0.1, 0.1, 0.5]});
    if (!isShown("walls")) return;
    frame.walls.forEach(({triangles, axes, shift}, k) => this.drawFlat(
      gl.TRIANGLES, this.bind(k, same => same, triangles),
      {...view, cut: [0, 0, 0, 1], turned: axes, shift, color: [0.35, 0.42, 0.52, 0.22],
       checksPerLength: this.checks.get(triangles) || 0}));
  }
}
