import { isFloat } from '../../core/scalars.ts';
import { TripleList } from '../../core/triple-list.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import { CornerList } from '../../geometry/corner-list.ts';
import { packColor } from '../io/packed-colors.ts';
import { Palette } from '../io/palette.ts';
import type { PlyElement, PlyProperty } from './header.ts';

const CHANNEL_NAMES = [
  ['red', 'green', 'blue', 'alpha'],
  ['diffuse_red', 'diffuse_green', 'diffuse_blue', 'diffuse_alpha'],
  ['r', 'g', 'b', 'a'],
];

/** Red, green, blue and perhaps alpha; none for faces without a colour. */
export function colorPropertiesOf({ properties }: PlyElement): PlyProperty[] {
  const sets = CHANNEL_NAMES.map((names) =>
    names.map((name) => properties.find((one) => one.name.toLowerCase() === name && !one.lengthType)),
  );
  return (sets.find(([red, green, blue]) => red && green && blue) ?? []).filter((one) => one !== undefined);
}

/** The colours of a PLY file's faces. A run of faces in one colour takes one entry. */
export class FaceColors {
  /** The row's red, green, blue and alpha, which the reader fills. */
  readonly row = new Float32Array(4);
  private readonly levels = new TripleList(Float32Array);
  private readonly alphas: number[] = [];
  private readonly corners = new CornerList();
  private readonly entries: number[] = [];

  constructor(readonly properties: PlyProperty[]) {}

  get isUniform(): boolean {
    return this.alphas.length <= 1;
  }

  addFace(firstTriangle: number, count: number): void {
    const { row, levels, alphas, entries } = this;
    const last = alphas.length - 1;
    let isSame = alphas[last] === row[3];
    for (let c = 0; isSame && c < 3; c++) isSame = levels.values[3 * last + c] === row[c];
    if (!isSame) {
      levels.push(row[0], row[1], row[2]);
      alphas.push(row[3]);
    }
    for (let i = 0; i < count; i++) entries[i] = alphas.length;
    this.corners.addPolygon(firstTriangle, entries, count);
  }

  /** A mesh whose faces are all white stays bare. An alpha that is zero throughout is one that was never set. */
  paint(mesh: RawMesh): RawMesh {
    const { alphas, properties } = this;
    const levels = this.levels.toArray();
    const [full, fullAlpha] = [fullLevel(properties[0], levels), properties[3] && fullLevel(properties[3], alphas)];
    const hasAlpha = alphas.some((alpha) => alpha > 0);
    const palette = new Palette();
    const entryOf = new Map<number, number>();
    const entries = alphas.map((alpha, run) => {
      const fraction = (c: number): number => levels[3 * run + c] / full;
      const color = packColor(fraction(0), fraction(1), fraction(2), hasAlpha ? alpha / fullAlpha : 1);
      const key = 256 * color[0] + color[1];
      if (!entryOf.has(key)) entryOf.set(key, palette.addColor(color));
      return entryOf.get(key) as number;
    });
    if (entryOf.size === 1 && entryOf.has(0xffffffff)) return mesh;
    return palette.paint(
      mesh,
      this.corners.toArray(mesh.indices.length / 3).map((run) => entries[run - 1]),
    );
  }
}

function fullLevel({ type }: PlyProperty, values: Float32Array | number[]): number {
  if (values.some((value) => value > 255)) return 65_535;
  return isFloat(type) && !values.some((value) => value > 1.001) ? 1 : 255;
}
