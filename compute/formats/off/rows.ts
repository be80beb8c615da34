import { bytesOf } from '../../core/scalars.ts';
import { counted, grouped } from '../../core/wording.ts';
import { COLOR, type Column, NORMAL, UV } from '../../geometry/attribute.ts';
import { CornerList } from '../../geometry/corner-list.ts';
import { FaceList } from '../../geometry/face-list.ts';
import { packColor } from '../io/packed-colors.ts';
import { Palette } from '../io/palette.ts';
import type { LineScanner } from '../text/line-scanner.ts';
import type { OffHeader } from './header.ts';

/** Puts the rest of the line's numbers in `values`, and gives their count. */
function readRest(scanner: LineScanner, values: number[]): number {
  let count = 0;
  while (scanner.hasMore()) values[count++] = scanner.number();
  return count;
}

/** A file's colours run to 1 or to 255, and nothing but their values says which. */
function fullLevels(colors: Float32Array | number[], alphas: Float32Array | number[]): [number, number] {
  const [full, fullAlpha] = [colors, alphas].map((values) => (values.some((value) => value > 1.001) ? 255 : 1));
  return [fullAlpha > full && !colors.some((value) => value % 1 !== 0) ? fullAlpha : full, fullAlpha];
}

export class OffVertices {
  readonly points: Float64Array;
  readonly warnings = new Set<string>();
  private readonly normals: Float32Array;
  private readonly uvs: Float32Array;
  /** Red, green and blue, then all the alphas. An absent value is -1. */
  private colors?: [Float32Array, Float32Array];
  private readonly rest: number[] = [];

  constructor(
    private readonly scanner: LineScanner,
    private readonly header: OffHeader,
  ) {
    const { vertexCount, hasNormals, hasUvs } = header;
    this.points = new Float64Array(3 * vertexCount);
    this.normals = new Float32Array(hasNormals ? 3 * vertexCount : 0);
    this.uvs = new Float32Array(hasUvs ? 2 * vertexCount : 0);
  }

  read(row: number): void {
    const { scanner, rest } = this;
    const { hasNormals, hasUvs, vertexCount } = this.header;
    for (let axis = 0; axis < 3; axis++) this.points[3 * row + axis] = scanner.number();
    for (let axis = 0; hasNormals && axis < 3; axis++) this.normals[3 * row + axis] = scanner.number();
    const channels = readRest(scanner, rest) - (hasUvs ? 2 : 0);
    if (channels < 0) throw scanner.unexpected('the line ends before all its values');
    for (let c = 0; hasUvs && c < 2; c++) this.uvs[2 * row + c] = rest[channels + c];
    if (channels === 0) return;
    if (!this.header.hasColors || channels < 3 || channels > 4) {
      this.warnings.add("the values after the vertices' coordinates are not read: the header does not name them");
      return;
    }
    this.colors ??= [new Float32Array(3 * vertexCount).fill(-1), new Float32Array(vertexCount).fill(-1)];
    for (let c = 0; c < 3; c++) this.colors[0][3 * row + c] = rest[c];
    if (channels === 4) this.colors[1][row] = rest[3];
  }

  columns(): Column[] {
    const columns: Column[] = this.colors ? [colorColumn(...this.colors)] : [];
    if (this.header.hasNormals)
      columns.push({ name: NORMAL, type: 'float32', components: 3, bytes: bytesOf(this.normals) });
    if (this.header.hasUvs) columns.push({ name: UV, type: 'float32', components: 2, bytes: bytesOf(this.uvs) });
    return columns;
  }
}

function colorColumn(colors: Float32Array, alphas: Float32Array): Column {
  const [full, fullAlpha] = fullLevels(colors, alphas);
  const components = alphas.some((alpha) => alpha >= 0 && alpha < fullAlpha) ? 4 : 3;
  const bytes = new Uint8ClampedArray(components * alphas.length);
  for (let vertex = 0; vertex < alphas.length; vertex++) {
    for (let c = 0; c < components; c++) {
      const fraction = c < 3 ? colors[3 * vertex + c] / full : alphas[vertex] / fullAlpha;
      bytes[components * vertex + c] = fraction < 0 ? 255 : 255 * fraction;
    }
  }
  return { name: COLOR, type: 'uint8', components, bytes: bytesOf(bytes) };
}

export class OffFaces {
  readonly list: FaceList;
  /** For each corner, the number of its face's colour, from 1. */
  readonly colors = new CornerList();
  private readonly channels: number[] = [];
  private readonly alphas: number[] = [];
  private readonly corners: number[] = [];
  private readonly rest: number[] = [];
  private tooShort = 0;
  private hasOtherValues = false;

  constructor(
    private readonly scanner: LineScanner,
    private readonly header: OffHeader,
  ) {
    this.list = new FaceList(header.faceCount);
  }

  get warnings(): string[] {
    return [
      ...(this.tooShort > 0 ? [`dropped ${counted(this.tooShort, 'face')} with fewer than three vertices`] : []),
      ...(this.hasOtherValues ? ["the values after the faces' vertices are not read: they are not colours"] : []),
    ];
  }

  read(): void {
    const { scanner, corners, rest, list } = this;
    const { vertexCount } = this.header;
    const count = scanner.integer();
    for (let i = 0; i < count; i++) {
      corners[i] = scanner.integer();
      if (corners[i] < 0 || corners[i] >= vertexCount) {
        throw scanner.error(
          `a face uses vertex ${grouped(corners[i])}, but the file has ${counted(vertexCount, 'vertex', 'vertices')}`,
        );
      }
    }
    const first = list.triangleCount;
    if (count < 3) this.tooShort++;
    else list.addPolygon(corners, count);
    const channels = readRest(scanner, rest);
    if (channels === 3 || channels === 4) {
      this.channels.push(rest[0], rest[1], rest[2]);
      this.colors.addPolygon(first, corners.fill(this.alphas.push(channels === 4 ? rest[3] : -1), 0, count), count);
    } else if (channels > 0) this.hasOtherValues = true;
  }

  palette(): Palette {
    const { channels, alphas } = this;
    const [full, fullAlpha] = fullLevels(channels, alphas);
    const palette = new Palette();
    for (const [face, alpha] of alphas.entries()) {
      const fraction = (c: number): number => channels[3 * face + c] / full;
      palette.addColor(packColor(fraction(0), fraction(1), fraction(2), alpha < 0 ? 1 : alpha / fullAlpha));
    }
    return palette;
  }
}
