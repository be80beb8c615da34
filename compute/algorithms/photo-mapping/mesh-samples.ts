import type { Job } from '../../core/job.ts';
import { asNumbers, bytesOf, type NumberArray } from '../../core/scalars.ts';
import { NO_DATA_COLOR } from '../../display/categories.ts';
import { type Attribute, COLOR, type Column, elementBytes, NORMAL, readColumn } from '../../geometry/attribute.ts';
import { buildCloud } from '../../geometry/cloud/build-cloud.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';
import { layoutOfColumns, recordsOfColumns } from '../../geometry/cloud/from-columns.ts';
import { completeNormals } from '../../geometry/complete-normals.ts';
import { areaVector, closest } from '../../geometry/distance/closest-point.ts';
import { loadMeshShape, type Mesh, type MeshData } from '../../geometry/mesh.ts';
import { type Records, sequence } from '../../geometry/records.ts';
import { surfaceAttributesOf } from '../../geometry/surface-attributes.ts';
import { interpolateOnTriangle, locateTexel, NO_TRIANGLE, type Texels } from '../atlas/texels.ts';
import { colorsAt, loadColorAppearance, type SurfaceAppearance } from '../sampling/surface-appearance.ts';

const BATCH_TEXELS = 65_536;

/** Points, in absolute coordinates, with their columns. */
type Batch = [Float64Array, Column[]];

/** A mesh's vertices, and then perhaps its texels, as a cloud that has their normals and the colours that they had. */
export class MeshSamples {
  private constructor(
    private readonly job: Job,
    readonly cloud: CloudData,
    private readonly vertexCount: number,
    /** The texel of each point that follows the vertices. */
    private readonly texels: Uint32Array,
  ) {}

  static async ofVertices(job: Job, data: MeshData, keepsColor: boolean): Promise<MeshSamples> {
    const mesh = await loadMeshShape(job.store, data);
    const [points, columns] = vertexBatch(mesh);
    const { color } = surfaceAttributesOf(data);
    const appearance = keepsColor && isTextured(data) && (await loadColorAppearance(job, data, mesh));
    if (appearance) columns.push(colorColumn(cornerColors(appearance)));
    else if (keepsColor && color) columns.push(await readColumn(job.store, color, 0, data.vertexCount));
    const cloud = await buildCloud(job, layoutOfColumns(columns), recordsOfColumns(points, columns));
    return new MeshSamples(job, cloud, data.vertexCount, new Uint32Array(0));
  }

  /** `mesh` is `source` unwrapped. Where that had no colours, the texels are grey. */
  static async ofAtlas(
    job: Job,
    source: MeshData,
    mesh: Mesh,
    atlas: Texels,
    keepsColor: boolean,
  ): Promise<MeshSamples> {
    const hasColors = keepsColor && (isTextured(source) || surfaceAttributesOf(source).color);
    const appearance = hasColors && (await loadColorAppearance(job, source, await loadMeshShape(job.store, source)));
    const covered = coveredTexels(atlas);
    const [vertices, columns] = vertexBatch(mesh);
    if (keepsColor) columns.push(colorColumn(greys(vertices.length / 3)));
    async function* records(): AsyncGenerator<Records> {
      yield* recordsOfColumns(vertices, columns);
      for (let first = 0; first < covered.length; first += BATCH_TEXELS) {
        await job.advance('Placing texels', first / covered.length);
        const { batch, spots } = texelBatch(mesh, atlas, covered.subarray(first, first + BATCH_TEXELS));
        const count = spots.triangles.length;
        if (keepsColor)
          batch[1].push(colorColumn(appearance ? colorsAt(appearance, spots, sequence(count)) : greys(count)));
        yield* recordsOfColumns(...batch);
      }
    }
    return new MeshSamples(
      job,
      await buildCloud(job, layoutOfColumns(columns), records()),
      vertices.length / 3,
      covered,
    );
  }

  get texelCount(): number {
    return this.texels.length;
  }

  /** An attribute of the cloud, in the vertices' order. */
  async atVertices(attribute: Attribute): Promise<Uint8Array> {
    const { components } = attribute;
    const bytes = new Uint8Array(elementBytes(attribute) * this.vertexCount);
    const into = asNumbers(attribute.type, bytes);
    for await (const [values, sources] of this.chunksOf(attribute)) {
      for (let point = 0; point < sources.length; point++) {
        if (sources[point] >= this.vertexCount) continue;
        for (let c = 0; c < components; c++) into[components * sources[point] + c] = values[components * point + c];
      }
    }
    return bytes;
  }

  /** `convert` turns a run of the attribute's values into `channels` numbers for each point. */
  async intoTexels(
    attribute: Attribute,
    image: Uint8Array | Float32Array,
    channels: number,
    convert: (values: NumberArray) => ArrayLike<number>,
  ): Promise<void> {
    for await (const [stored, sources] of this.chunksOf(attribute)) {
      const values = convert(stored);
      for (let point = 0; point < sources.length; point++) {
        if (sources[point] < this.vertexCount) continue;
        const texel = this.texels[sources[point] - this.vertexCount];
        for (let c = 0; c < channels; c++) image[channels * texel + c] = values[channels * point + c];
      }
    }
  }

  private async *chunksOf(attribute: Attribute): AsyncGenerator<[NumberArray, Uint32Array]> {
    const { job, cloud } = this;
    for (const { first, count } of cloud.chunks) {
      await job.advance('Colouring the mesh', first / cloud.pointCount);
      const sources = new Uint32Array(count);
      await job.store.read(cloud.sourceIndices.blob, 4 * first, sources);
      yield [asNumbers(attribute.type, (await readColumn(job.store, attribute, first, count)).bytes), sources];
    }
  }
}

function isTextured({ materials = [] }: MeshData): boolean {
  return materials.some(({ textures }) => textures.color);
}

function colorColumn(colors: Uint8Array | Uint8ClampedArray): Column {
  return { name: COLOR, type: 'uint8', components: 3, bytes: bytesOf(colors) };
}

function normalColumn(normals: Float32Array): Column {
  return { name: NORMAL, type: 'float32', components: 3, bytes: bytesOf(normals) };
}

function greys(count: number): Uint8Array {
  return new Uint8Array(3 * count).fill(NO_DATA_COLOR[0]);
}

function vertexBatch({ origin, positions, indices }: Mesh): Batch {
  const normals = new Float32Array(positions.length);
  completeNormals(normals, positions, indices);
  return [new Float64Array(positions).map((value, at) => value + origin[at % 3]), [normalColumn(normals)]];
}

/** Each vertex's colour, as one of its triangles shows it. */
function cornerColors(appearance: SurfaceAppearance): Uint8ClampedArray {
  const { positions, indices } = appearance.mesh;
  const corners = new Uint32Array(positions.length / 3);
  for (let corner = 0; corner < indices.length; corner++) corners[indices[corner]] = corner;
  const weights = new Float64Array(positions.length).map((_, at) => Number(corners[(at / 3) | 0] % 3 === at % 3));
  return colorsAt(appearance, { triangles: corners.map((corner) => corner / 3), weights }, sequence(corners.length));
}

function coveredTexels({ triangles }: Texels): Uint32Array {
  const covered = new Uint32Array(triangles.length);
  let count = 0;
  for (let texel = 0; texel < triangles.length; texel++) if (triangles[texel] !== NO_TRIANGLE) covered[count++] = texel;
  return covered.subarray(0, count);
}

function texelBatch(
  mesh: Mesh,
  atlas: Texels,
  texels: Uint32Array,
): { batch: Batch; spots: { triangles: Uint32Array; weights: Float64Array } } {
  const [points, normals] = [new Float64Array(3 * texels.length), new Float32Array(3 * texels.length)];
  const spots = { triangles: new Uint32Array(texels.length), weights: new Float64Array(3 * texels.length) };
  const [point, normal] = [new Float64Array(3), new Float64Array(3)];
  for (let index = 0; index < texels.length; index++) {
    const triangle = locateTexel(atlas, texels[index]);
    spots.triangles[index] = triangle;
    spots.weights[3 * index] = 1 - closest.s - closest.t;
    spots.weights[3 * index + 1] = closest.s;
    spots.weights[3 * index + 2] = closest.t;
    interpolateOnTriangle(mesh.positions, mesh.indices, triangle, point);
    const size = areaVector(mesh, triangle, normal);
    for (let axis = 0; axis < 3; axis++) {
      points[3 * index + axis] = point[axis] + mesh.origin[axis];
      normals[3 * index + axis] = normal[axis] / size || 0;
    }
  }
  return { batch: [points, [normalColumn(normals)]], spots };
}
