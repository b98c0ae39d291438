// Draws a frame with WebGL 2. A ball is one square, on which the fragment shader works out the sphere.
"use strict";

const BALL_FLOATS = 6;  // x, y, z, radius, speed, contacts

const SHARED = `#version 300 es
  precision highp float;
  uniform mat3 axes;
  uniform vec3 center, scale;
  uniform vec4 cut;
  vec3 seen(vec3 point) { return (point - center) * axes; }
  bool isCut(vec3 point) { return dot(cut.xyz, point) > cut.w; }`;

const BALL_SHADERS = [`
  layout(location = 0) in vec4 ball;
  layout(location = 1) in vec2 more;
  uniform vec3 palette[5], weights;
  uniform vec2 range;
  uniform float shrink, leastRadius, chosen;
  out vec2 corner;
  flat out vec3 color;
  flat out vec2 depths;
  void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    float radius = max(ball.w * shrink, leastRadius);
    vec3 middle = seen(ball.xyz);
    float value = dot(weights, vec3(more.x, ball.w, more.y));
    float place = range.y > range.x ? clamp((value - range.x) / (range.y - range.x), 0.0, 0.9999) * 4.0 : 2.0;
    color = mix(palette[int(place)], palette[int(place) + 1], fract(place));
    if (gl_InstanceID == int(chosen)) color = vec3(1.0, 0.15, 0.3);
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

const FLAT_SHADERS = [`
  layout(location = 0) in vec3 point;
  uniform mat3 turned;
  uniform vec3 shift;
  out vec3 place;
  void main() {
    place = turned * point + shift;
    gl_Position = vec4(seen(place) * scale, 1);
  }`, `
  in vec3 place;
  uniform vec4 color;
  out vec4 paint;
  void main() {
    vec3 normal = cross(dFdx(place) * scale.x, dFdy(place) * scale.x);
    if (isCut(place)) discard;
    paint = color;
    if (color.a < 0.3) paint.a -= 0.16 * abs(dot(normalize(normal), axes[2]));
  }`];

function contactLines({balls, pairs}) {
  const lines = new Float32Array(3 * pairs.length);
  for (let k = 0; k < pairs.length; k += 2) {
    const a = BALL_FLOATS * pairs[k], b = BALL_FLOATS * pairs[k + 1];
    const length = Math.hypot(balls[a] - balls[b], balls[a + 1] - balls[b + 1], balls[a + 2] - balls[b + 2]);
    if (length > 2 * (balls[a + 3] + balls[b + 3])) continue;  // They touch across a periodic seam.
    for (let axis = 0; axis < 3; ++axis) {
      lines[3 * k + axis] = balls[a + axis];
      lines[3 * k + 3 + axis] = balls[b + axis];
    }
  }
  return lines;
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
    this.flatProgram = this.link(FLAT_SHADERS);
    this.buffers = new Map();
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
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    return program;
  }

  use(program, uniforms) {
    const gl = this.gl;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(uniforms)) {
      const place = gl.getUniformLocation(program, name), numbers = [value].flat(2);
      if (numbers.length === 9) gl.uniformMatrix3fv(place, false, numbers);
      else gl[`uniform${numbers.length > 4 ? 3 : numbers.length}fv`](place, numbers);
    }
  }

  /** Binds the buffer of one role, and fills it only if its source has changed. Returns its length. */
  bind(role, source, numbersOf = same => same) {
    const gl = this.gl;
    if (!this.buffers.has(role)) this.buffers.set(role, {buffer: gl.createBuffer()});
    const held = this.buffers.get(role);
    gl.bindBuffer(gl.ARRAY_BUFFER, held.buffer);
    if (held.source !== source) {
      const numbers = numbersOf(source);
      gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
      Object.assign(held, {source, length: numbers.length});
    }
    return held.length;
  }

  point(location, size, stride, offset, perInstance) {
    const gl = this.gl;
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * stride, 4 * offset);
    gl.vertexAttribDivisor(location, perInstance ? 1 : 0);
  }

  drawFlat(mode, length, uniforms) {
    this.use(this.flatProgram, {turned: [1, 0, 0, 0, 1, 0, 0, 0, 1], shift: [0, 0, 0], ...uniforms});
    this.point(0, 3, 3, 0, false);
    this.gl.drawArrays(mode, 0, length / 3);
  }

  draw(frame, view, ballStyle, shown) {
    const gl = this.gl;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.use(this.ballProgram, {...view, ...ballStyle});
    this.bind("balls", frame.balls);
    this.point(0, 4, BALL_FLOATS, 0, true);
    this.point(1, 2, BALL_FLOATS, 4, true);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, frame.ids.length);
    gl.disableVertexAttribArray(1);

    gl.depthMask(false);
    if (shown.pairs)
      this.drawFlat(gl.LINES, this.bind("pairs", frame, contactLines), {...view, color: [0.75, 0.1, 0.1, 1]});
    if (shown.cubes)
      this.drawFlat(gl.LINES, this.bind("cubes", frame, cubeLines), {...view, color: [0.1, 0.1, 0.1, 0.5]});
    if (!shown.walls) return;
    frame.walls.forEach(({triangles, axes, shift}, k) => this.drawFlat(
        gl.TRIANGLES, this.bind(k, triangles),
        {...view, cut: [0, 0, 0, 1], turned: axes, shift, color: [0.35, 0.42, 0.52, 0.22]}));
  }
}
