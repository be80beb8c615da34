import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { NumberType } from '../../core/scalars.ts';
import { TripleList } from '../../core/triple-list.ts';
import { counted, grouped } from '../../core/wording.ts';
import { COLOR, type Column, elementBytes, UV } from '../../geometry/attribute.ts';
import type { RawMesh } from '../../geometry/build-mesh.ts';
import { CornerList } from '../../geometry/corner-list.ts';
import { FaceList } from '../../geometry/face-list.ts';
import { splitSeams } from '../../geometry/split-seams.ts';
import { BinaryBody, type PlyBody, readRows, skipProperty } from './body.ts';
import { colorPropertiesOf, FaceColors } from './face-colors.ts';
import { leastRowBytes, type PlyElement, type PlyProperty } from './header.ts';

interface FaceProperties {
  corners: PlyProperty;
  uvs?: PlyProperty;
  textureNumber?: PlyProperty;
  colors: PlyProperty[];
}

export function facePropertiesOf(face: PlyElement): FaceProperties {
  const lists = face.properties.filter(({ lengthType }) => lengthType);
  const corners = lists.find(({ name }) => /^vertex_ind/i.test(name)) ?? lists[0];
  if (!corners) throw new InputError('the PLY faces have no list of vertices');
  if (face.name === 'tristrips') return { corners, colors: [] };
  return {
    corners,
    colors: colorPropertiesOf(face),
    uvs: lists.find((list) => list !== corners && /^texcoords?$/i.test(list.name)),
    textureNumber: face.properties.find(({ name, lengthType }) => /^texnumber$/i.test(name) && !lengthType),
  };
}

/** The rows of a "face" or "tristrips" element. */
export class PlyFaces {
  private readonly properties: FaceProperties;
  private readonly faces: FaceList;
  /** Element 0 is for the faces that have no texture coordinates. */
  private readonly uvs: TripleList<Float32Array>;
  private readonly uvCorners = new CornerList();
  private colors?: FaceColors;
  private numbers = new Int32Array(0);
  private readonly row = { corners: [] as number[], uvs: [] as number[], uvIndices: [] as number[] };

  constructor(
    private readonly element: PlyElement,
    private readonly vertexCount: number,
  ) {
    this.properties = facePropertiesOf(element);
    this.faces = new FaceList(element.count);
    this.uvs = new TripleList(Float32Array, this.properties.uvs ? 3 * element.count + 1 : 1);
    this.uvs.push(0, 0, 0);
  }

  /** Which of the header's textures each triangle has, if the faces say. */
  get textureNumbers(): Int32Array | undefined {
    return this.properties.textureNumber && this.numbers.subarray(0, this.faces.triangleCount);
  }

  /** `wantsColors` is false where a texture or the vertices give the mesh its colours. */
  async read(job: Job, body: PlyBody, wantsColors: boolean): Promise<void> {
    const { element, properties, faces } = this;
    const colors = wantsColors && properties.colors.length > 0 ? new FaceColors(properties.colors) : undefined;
    this.colors = colors;
    const isStrips = element.name === 'tristrips';
    let tooShort = 0;
    const readRow = (row: number): void => {
      let count = 0;
      let uvCount = 0;
      let textureNumber = 0;
      for (const property of element.properties) {
        const { type, lengthType } = property;
        if (lengthType && property === properties.corners)
          count = this.readCorners(body, type, body.value(lengthType), row, isStrips ? -1 : 0);
        else if (lengthType && property === properties.uvs) {
          uvCount = body.value(lengthType);
          for (let i = 0; i < uvCount && !body.isOverrun; i++) this.row.uvs[i] = body.value(type);
        } else if (property === properties.textureNumber) textureNumber = body.value(type);
        else if (colors?.properties.includes(property))
          colors.row[colors.properties.indexOf(property)] = body.value(type);
        else skipProperty(body, type, lengthType);
      }
      if (body.isOverrun) return;
      if (isStrips) addStrips(faces, this.row.corners, count);
      else if (count < 3) tooShort++;
      else if (uvCount === 0 || uvCount === 2 * count) this.addFace(count, uvCount > 0, textureNumber);
      else throw body.error(`face ${grouped(row)} has ${count} vertices, but ${counted(uvCount, '"texcoord" value')}`);
    };
    await readRows(job, body, element, [0, element.count], readRow, this.plainRowTaker(body));
    if (tooShort > 0) job.warn(`dropped ${counted(tooShort, 'face')} with fewer than three vertices`);
  }

  /** The faces' texture coordinates take the place of any that the vertices have. */
  toMesh(points: RawMesh['points'], columns: Column[]): RawMesh {
    const { colors } = this;
    const others = columns.filter(({ name }) => name !== COLOR);
    if (!colors || (colors.isUniform && others.length < columns.length)) return this.withUvs(points, columns);
    const mesh = this.withUvs(points, others);
    return mesh.indices.length > 0 ? colors.paint(mesh) : mesh;
  }

  private withUvs(points: RawMesh['points'], columns: Column[]): RawMesh {
    if (this.uvCorners.isEmpty) return { points, indices: this.faces.triangulate(points), columns };
    const corners = this.uvCorners.toArray(this.faces.triangleCount);
    return splitSeams(
      {
        points,
        indices: this.faces.triangulate(points, [corners]),
        columns: columns.filter(({ name }) => name !== UV),
      },
      [{ name: UV, components: 2, values: this.uvs.toArray(), corners }],
    );
  }

  /** The quick way through binary faces as nearly every program writes them. */
  private plainRowTaker(body: PlyBody): ((limit: number) => number) | undefined {
    const { element, properties } = this;
    const [{ type, lengthType }, ...others] = element.properties;
    const isPlain =
      element.name === 'face' &&
      lengthType === 'uint8' &&
      (type === 'int32' || type === 'uint32') &&
      !properties.textureNumber &&
      !this.colors &&
      others.every((property) => !property.lengthType);
    if (!isPlain || !(body instanceof BinaryBody)) return undefined;
    const spareBytes = leastRowBytes(element) - 1;
    return (limit) => body.takeTriangles(this.faces, this.vertexCount, spareBytes, limit);
  }

  private readCorners(body: PlyBody, type: NumberType, count: number, row: number, lowestIndex: number): number {
    const { vertexCount } = this;
    const { corners } = this.row;
    for (let i = 0; i < count && !body.isOverrun; i++) {
      const index = body.value(type);
      if (!(index >= lowestIndex && index < vertexCount)) {
        throw body.error(
          `face ${grouped(row)} uses vertex ${index}, but the file has ${counted(vertexCount, 'vertex', 'vertices')}`,
        );
      }
      corners[i] = index;
    }
    return count;
  }

  private addFace(count: number, hasUvs: boolean, textureNumber: number): void {
    const { faces, row } = this;
    const first = faces.triangleCount;
    faces.addPolygon(row.corners, count);
    this.colors?.addFace(first, count);
    if (hasUvs) {
      for (let i = 0; i < count; i++) {
        row.uvIndices[i] = this.uvs.count;
        this.uvs.push(row.uvs[2 * i], row.uvs[2 * i + 1], 0);
      }
      this.uvCorners.addPolygon(first, row.uvIndices, count);
    }
    if (!this.properties.textureNumber) return;
    if (faces.triangleCount > this.numbers.length) {
      const larger = new Int32Array(Math.max(this.element.count, 2 * first + count));
      larger.set(this.numbers);
      this.numbers = larger;
    }
    for (let triangle = first; triangle < faces.triangleCount; triangle++) this.numbers[triangle] = textureNumber;
  }
}

/** MeshLab gives every vertex one colour in a mesh where only the faces were painted. */
export function hasPaintedVertices(columns: Column[]): boolean {
  const color = columns.find(({ name }) => name === COLOR);
  if (!color) return false;
  const [{ bytes }, size] = [color, elementBytes(color)];
  return bytes.some((byte, at) => byte !== bytes[at % size]);
}

/** Strips are separated by -1, and every other triangle of a strip is turned over. */
function addStrips(faces: FaceList, corners: number[], count: number): void {
  for (let i = 0, start = 0; i < count; i++) {
    if (corners[i] < 0) start = i + 1;
    if (i - start < 2) continue;
    const odd = (i - start) % 2;
    faces.addTriangle(corners[i - 2 + odd], corners[i - 1 - odd], corners[i]);
  }
}
