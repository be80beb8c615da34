import type { Rgb } from '../colors.ts';

/** A colour and depth image. Points are x and y in pixels and a depth in pixels, smaller being nearer. */
export class Canvas {
  /** While set, nothing hides what is drawn. */
  showsThrough = false;
  private readonly colors: Uint8Array;
  private readonly depths: Float32Array;
  private readonly pen = new Uint8ClampedArray(3);

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.colors = new Uint8Array(3 * width * height);
    this.depths = new Float32Array(width * height).fill(Infinity);
  }

  setColor(colors: Rgb | Uint8Array, at = 0, brightness = 1): void {
    for (let c = 0; c < 3; c++) this.pen[c] = colors[at + c] * brightness;
  }

  square(x: number, y: number, depth: number, side: number): void {
    const [left, top] = [Math.round(x - side / 2), Math.round(y - side / 2)];
    for (let row = Math.max(0, top); row < Math.min(this.height, top + side); row++) {
      for (let column = Math.max(0, left); column < Math.min(this.width, left + side); column++)
        this.plot(column, row, depth);
    }
  }

  /** `a` and `b` are offsets of points in `points`. */
  line(points: Float32Array, a: number, b: number, thickness: number): void {
    const steps = Math.ceil(Math.hypot(points[b] - points[a], points[b + 1] - points[a + 1])) || 1;
    for (let step = 0; step <= steps; step++) {
      const along = (c: number): number => points[a + c] + ((points[b + c] - points[a + c]) * step) / steps;
      this.square(along(0), along(1), along(2), thickness);
    }
  }

  triangle(points: Float32Array, a: number, b: number, c: number): void {
    const [ax, ay] = [points[a] - 0.5, points[a + 1] - 0.5];
    const [bx, by] = [points[b] - points[a], points[b + 1] - points[a + 1]];
    const [cx, cy] = [points[c] - points[a], points[c + 1] - points[a + 1]];
    const perArea = 1 / (bx * cy - by * cx);
    const [left, right] = [
      Math.max(0, Math.ceil(ax + Math.min(0, bx, cx))),
      Math.min(this.width - 1, ax + Math.max(0, bx, cx)),
    ];
    const bottom = Math.min(this.height - 1, ay + Math.max(0, by, cy));
    for (let y = Math.max(0, Math.ceil(ay + Math.min(0, by, cy))); y <= bottom; y++) {
      for (let x = left; x <= right; x++) {
        const towardsB = ((x - ax) * cy - (y - ay) * cx) * perArea;
        const towardsC = ((y - ay) * bx - (x - ax) * by) * perArea;
        if (!(towardsB >= -1e-4 && towardsC >= -1e-4 && towardsB + towardsC <= 1.0001)) continue;
        this.plot(
          x,
          y,
          points[a + 2] + towardsB * (points[b + 2] - points[a + 2]) + towardsC * (points[c + 2] - points[a + 2]),
        );
      }
    }
  }

  /** RGB at half the size. Pixels behind their neighbours are darkened, which gives unlit points their shape. */
  develop(background: Rgb): Uint8Array {
    const { width, height, colors, depths } = this;
    const sums = new Float32Array((3 * width * height) / 4);
    for (let y = 0, pixel = 0; y < height; y++) {
      for (let x = 0; x < width; x++, pixel++) {
        const at = 3 * ((y >> 1) * (width >> 1) + (x >> 1));
        const isEmpty = depths[pixel] === Infinity;
        const light = isEmpty ? 0 : this.openness(pixel);
        for (let c = 0; c < 3; c++) sums[at + c] += (isEmpty ? background[c] : colors[3 * pixel + c] * light) / 4;
      }
    }
    return new Uint8Array(new Uint8ClampedArray(sums).buffer);
  }

  private openness(pixel: number): number {
    const { depths, width } = this;
    const reach = 3;
    const behind = (other: number): number =>
      Math.min(40, Math.max(0, depths[pixel] - (depths[other] ?? Infinity) - 2 * reach));
    return (
      1 -
      (behind(pixel - reach) + behind(pixel + reach) + behind(pixel - reach * width) + behind(pixel + reach * width)) /
        200
    );
  }

  private plot(x: number, y: number, depth: number): void {
    const pixel = y * this.width + x;
    if (depth < this.depths[pixel]) this.depths[pixel] = depth;
    else if (!this.showsThrough) return;
    for (let c = 0; c < 3; c++) this.colors[3 * pixel + c] = this.pen[c];
  }
}
