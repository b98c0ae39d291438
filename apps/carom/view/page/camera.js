// An orthographic view. Places on the canvas are in pixels from its middle, with y upward.
/* global dot, scene */
/* exported Camera */

class Camera {
  constructor(canvas) {
    this.canvas = canvas;
    this.least = scene.bounds.slice(0, 3);
    this.greatest = scene.bounds.slice(3);
    this.reach = 0.5 * Math.hypot(...this.greatest.map((value, axis) => value - this.least[axis]));
    this.reset();
  }

  reset() {
    const center = this.least.map((value, axis) => 0.5 * (value + this.greatest[axis]));
    this.pose = {turn: scene.turn, tilt: scene.tilt, halfSize: this.reach, center};
  }

  /** The length of one. */
  get pixel() {
    return 2 * this.pose.halfSize / Math.max(Math.min(this.canvas.clientWidth, this.canvas.clientHeight), 1);
  }

  /** To the right, to the top, and toward the eye. */
  get axes() {
    const [s, c] = [Math.sin(this.pose.turn), Math.cos(this.pose.turn)];
    const [rise, run] = [Math.sin(this.pose.tilt), Math.cos(this.pose.tilt)];
    return [[0, c, s], [run, -s * rise, c * rise], [rise, s * run, -c * run]]
      .map(fromUp => [0, 1, 2].map(axis => fromUp[(axis - scene.up + 3) % 3]));
  }

  /** What the shaders need. */
  get uniforms() {
    const {clientWidth, clientHeight} = this.canvas;
    const scale = [2 / (this.pixel * clientWidth), 2 / (this.pixel * clientHeight), -0.25 / this.reach];
    return {axes: this.axes, center: this.pose.center, scale};
  }

  /** The point that is seen at a place, as deep as the pivot. */
  pointAt([x, y]) {
    const [right, top] = this.axes, pixel = this.pixel;
    return this.pose.center.map((value, k) => value + pixel * (x * right[k] + y * top[k]));
  }

  turn([across, up]) {
    const radiansPerPixel = 0.008;
    this.pose.turn -= radiansPerPixel * across;
    this.pose.tilt = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.pose.tilt - radiansPerPixel * up));
  }

  move([across, up]) {
    this.pose.center = this.pointAt([-across, -up]);
  }

  /** What is seen at `place` stays there. Floats blur below the least size. */
  zoom(factor, place) {
    this.pose.center = this.pointAt(place);
    this.pose.halfSize = Math.max(1e-5 * this.reach, Math.min(20 * this.reach, this.pose.halfSize / factor));
    this.move(place);
  }

  get isZoomedIn() {
    return this.pose.halfSize < 0.5 * this.reach;
  }

  /** Moves the pivot along the line of sight, which changes nothing that is seen. */
  pivotAsDeepAs(point) {
    const toEye = this.axes[2], shift = dot(point, toEye) - dot(this.pose.center, toEye);
    this.pose.center = this.pose.center.map((value, k) => value + shift * toEye[k]);
  }
}
