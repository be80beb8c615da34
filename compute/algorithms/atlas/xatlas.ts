import * as watlas from 'watlas';
import wasmUrl from 'watlas/dist/watlas.wasm?url&inline';
import type { Job } from '../../core/job.ts';
import { type BlobRef, getBlob, putBlob, type Store } from '../../core/store.ts';
import { areasOf } from '../../geometry/distance/surface-samples.ts';
import { type EmscriptenFactory, startEmscripten } from '../../parallel/wasm.ts';
import type { AtlasPiece } from './tasks.ts';
import { chartsOf } from './texels.ts';

/** xatlas ignores triangles under a fixed area, and rounds charts up to whole texels. This mean area is clear of both. */
const TEXELS_PER_TRIANGLE = 64;
/** Packing takes time by the texel, so a larger atlas is packed at this size and scaled up, if its charts are few. */
const USUAL_PACKING_SIZE = 1024;
const TEXELS_PER_CHART = 400;
/** What charts and their gutters usually cover. */
const COVERED_FRACTION = 0.6;
const PACKING_ATTEMPTS = 4;

/** The package's own start-up would look for a file. Its types leave out the factory that takes a module instead. */
const { default: factory } = watlas as unknown as { default: EmscriptenFactory<Pick<typeof watlas, 'Atlas'>> };

async function newAtlas(): Promise<watlas.Atlas> {
  return new (await startEmscripten(factory, wasmUrl)).Atlas();
}

async function takePiece(store: Store, piece: AtlasPiece): Promise<{ vertices: Float32Array; indices: Uint32Array }> {
  const vertices = await getBlob(store, piece.vertices, Float32Array);
  const indices = await getBlob(store, piece.indices, Uint32Array);
  for (const { blob } of [piece.vertices, piece.indices]) await store.remove(blob);
  return { vertices, indices };
}

function flatMeshOf(atlas: watlas.Atlas, index: number, scale: number): { uvs: Float32Array; indices: Uint32Array } {
  const mesh = atlas.getMesh(index);
  const [uvs, indices] = [new Float32Array(2 * mesh.vertexCount), new Uint32Array(mesh.indexCount)];
  mesh.getIndexArray(indices);
  for (let vertex = 0; 2 * vertex < uvs.length; vertex++) {
    const { uv, atlasIndex } = mesh.getVertex(vertex);
    if (atlasIndex < 0) continue;
    uvs[2 * vertex] = scale * uv[0];
    uvs[2 * vertex + 1] = scale * uv[1];
  }
  return { uvs, indices };
}

export async function cutCharts({ store }: Job, piece: AtlasPiece): Promise<AtlasPiece> {
  const { vertices, indices } = await takePiece(store, piece);
  const areas = areasOf({ positions: vertices, indices });
  const scale = Math.sqrt((TEXELS_PER_TRIANGLE * areas.length) / (areas.reduce((sum, area) => sum + area, 0) || 1));
  const atlas = await newAtlas();
  atlas.addMesh({
    vertexPositionData: vertices.map((value, at) => scale * (value - vertices[at % 3])),
    vertexCount: vertices.length / 3,
    vertexPositionStride: 12,
    indexData: indices,
    indexCount: indices.length,
  });
  atlas.generate({}, { texelsPerUnit: 1 });
  const flat = flatMeshOf(atlas, 0, 1 / scale);
  return { vertices: await putBlob(store, flat.uvs), indices: await putBlob(store, flat.indices) };
}

function flatAreaOf(uvs: Float32Array, indices: Uint32Array): number {
  let area = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [2 * indices[at], 2 * indices[at + 1], 2 * indices[at + 2]];
    area += Math.abs((uvs[b] - uvs[a]) * (uvs[c + 1] - uvs[a + 1]) - (uvs[c] - uvs[a]) * (uvs[b + 1] - uvs[a + 1])) / 2;
  }
  return area;
}

export async function packCharts(
  { store }: Job,
  { pieces, size }: { pieces: AtlasPiece[]; size: number },
): Promise<BlobRef | null> {
  const flats = [];
  for (const piece of pieces) flats.push(await takePiece(store, piece));
  const corners = flats.reduce((sum, { indices }) => sum + indices.length, 0);
  const area = (TEXELS_PER_TRIANGLE * corners) / 3;
  const scale = Math.sqrt(area / flats.reduce((sum, { vertices, indices }) => sum + flatAreaOf(vertices, indices), 0));
  const atlas = await newAtlas();
  for (const { vertices, indices } of flats) {
    atlas.addUvMesh({
      vertexUvData: vertices.map((value) => scale * value),
      vertexCount: vertices.length / 2,
      vertexStride: 8,
      indexData: indices,
      indexCount: indices.length,
    });
  }
  atlas.computeCharts({});

  const packedSide = (texelsPerUnit: number): number => {
    atlas.packCharts({ texelsPerUnit, padding: 1, bilinear: true });
    return Math.max(atlas.width, atlas.height);
  };
  const chartCount = flats.reduce((sum, { vertices, indices }) => sum + countCharts(vertices, indices), 0);
  const aim = Math.min(size, Math.max(USUAL_PACKING_SIZE, Math.sqrt(TEXELS_PER_CHART * chartCount)));
  let texelsPerUnit = aim * Math.sqrt(COVERED_FRACTION / area);
  let side = packedSide(texelsPerUnit);
  for (let attempt = 1; side > size; attempt++) {
    if (attempt === PACKING_ATTEMPTS) return null;
    // Gutters do not shrink with the charts.
    texelsPerUnit *= 0.97 * (size / side) ** (attempt + 0.5);
    side = packedSide(texelsPerUnit);
  }

  const cornerUvs = new Float32Array(2 * corners);
  let at = 0;
  for (const index of flats.keys()) {
    const { uvs, indices } = flatMeshOf(atlas, index, 1 / side);
    for (const vertex of indices) {
      cornerUvs[at++] = uvs[2 * vertex];
      cornerUvs[at++] = uvs[2 * vertex + 1];
    }
  }
  return putBlob(store, cornerUvs);
}

function countCharts(uvs: Float32Array, indices: Uint32Array): number {
  return chartsOf(uvs.length / 2, indices).reduce((count, chart, vertex) => count + Number(chart === vertex), 0);
}
