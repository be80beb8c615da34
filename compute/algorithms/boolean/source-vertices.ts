import { asNumbers, isFloat, isNumberType } from '../../core/scalars.ts';
import { COLOR, type Column, elementBytes, NORMAL } from '../../geometry/attribute.ts';
import { gather } from '../../geometry/reorder.ts';
import { normalize, type Vec3, vectorAt } from '../../geometry/vector.ts';

/** A smaller weight is rounding, so a point on an edge gets one vertex for the triangles on both sides. */
const LEAST_WEIGHT = 1e-7;

export function isNormals({ name, type, components }: Column): boolean {
  return name === NORMAL && components === 3 && isFloat(type);
}

/** The vertices of a result. Each lies at a point, and has the attributes of a source vertex or a blend of three. */
export class SourceVertices {
  readonly points: number[] = [];
  /** The vertex itself, or the heaviest of a blend. */
  private readonly sources: number[] = [];
  private readonly copies: Int32Array;
  private readonly blends = new Map<string, { vertex: number; corners: Vec3; weights: Vec3; normal?: Vec3 }>();

  constructor(sourceCount: number) {
    this.copies = new Int32Array(sourceCount).fill(-1);
  }

  copy(point: number, source: number): number {
    if (this.copies[source] < 0) this.copies[source] = this.add(point, source);
    return this.copies[source];
  }

  /** `normal` takes the place of the blended one. */
  blend(point: number, corners: Vec3, weights: Vec3, normal?: Vec3): number {
    const used = corners.filter((_, k) => weights[k] > LEAST_WEIGHT).sort();
    const key = `${point} ${used} ${normal?.map((value) => Math.round(1000 * value))}`;
    const heaviest = corners[weights.indexOf(Math.max(...weights))];
    const blend = this.blends.get(key) ?? { vertex: this.add(point, heaviest), corners, weights, normal };
    this.blends.set(key, blend);
    return blend.vertex;
  }

  columnOf(column: Column): Column {
    const { name, type, components, scaling } = column;
    const bytes = gather(column.bytes, elementBytes(column), Uint32Array.from(this.sources));
    // Other whole numbers may be labels, which keep the nearest corner's value.
    if (!isNumberType(type) || !(isFloat(type) || scaling || name === COLOR)) return { ...column, bytes };
    const [from, to] = [asNumbers(type, column.bytes), asNumbers(type, bytes)];
    for (const { vertex, corners, weights, normal } of this.blends.values()) {
      for (let c = 0; c < components; c++) {
        const value = corners.reduce((sum, corner, k) => sum + weights[k] * from[components * corner + c], 0);
        to[components * vertex + c] = isFloat(type) ? value : Math.round(value);
      }
      const unit = isNormals(column) ? (normal ?? normalize(vectorAt(to, vertex))) : undefined;
      if (unit?.every(Number.isFinite)) to.set(unit, 3 * vertex);
    }
    return { ...column, bytes };
  }

  private add(point: number, source: number): number {
    this.sources.push(source);
    return this.points.push(point) - 1;
  }
}
