/** A weighted least-squares plane of heights over x and y. Give it places near the one whose height is wanted. */
export class HeightPlane {
  /** At x and y of zero. */
  height = 0;
  slopeX = 0;
  slopeY = 0;
  /** The weighted sums, which a hot loop may gather in its own variables. */
  weight = 0;
  x = 0;
  y = 0;
  z = 0;
  xx = 0;
  xy = 0;
  yy = 0;
  xz = 0;
  yz = 0;

  clear(): void {
    this.weight = this.x = this.y = this.z = this.xx = this.xy = this.yy = this.xz = this.yz = 0;
  }

  add(x: number, y: number, z: number, weight = 1): void {
    const wx = weight * x;
    const wy = weight * y;
    this.weight += weight;
    this.x += wx;
    this.y += wy;
    this.z += weight * z;
    this.xx += wx * x;
    this.xy += wx * y;
    this.yy += wy * y;
    this.xz += wx * z;
    this.yz += wy * z;
  }

  /** `levelling` is a squared length. Places that spread less than that in some direction leave the plane level along it. */
  fit(levelling: number): void {
    const share = 1 / this.weight;
    const x = this.x * share;
    const y = this.y * share;
    const z = this.z * share;
    const xx = this.xx * share - x * x + levelling;
    const xy = this.xy * share - x * y;
    const yy = this.yy * share - y * y + levelling;
    const xz = this.xz * share - x * z;
    const yz = this.yz * share - y * z;
    const inverse = 1 / (xx * yy - xy * xy);
    this.slopeX = (xz * yy - yz * xy) * inverse;
    this.slopeY = (yz * xx - xz * xy) * inverse;
    this.height = z - this.slopeX * x - this.slopeY * y;
  }

  /** The root mean square of the heights above the fitted plane, given the weighted sum of their squares. */
  residual(zz: number): number {
    const share = 1 / this.weight;
    const z = this.z * share;
    const xz = this.xz * share - this.x * share * z;
    const yz = this.yz * share - this.y * share * z;
    return Math.sqrt(Math.max(0, zz * share - z * z - this.slopeX * xz - this.slopeY * yz));
  }

  heightAt(x: number, y: number): number {
    return this.height + this.slopeX * x + this.slopeY * y;
  }
}
