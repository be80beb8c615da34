import { BlobWriter, type Store } from '../../core/store.ts';
import { tiffHeader } from '../../formats/photos/write-tiff.ts';
import { unusedName } from '../../geometry/attribute.ts';
import type { CameraData } from '../../geometry/camera.ts';
import { CHUNK_POINTS, type CloudData } from '../../geometry/cloud/cloud.ts';
import type { SideFile } from '../context.ts';
import { PLACED_POINTS, PlacedPoints } from './placed-points.ts';
import type { ChunkAnswers, Consumer } from './visibility.ts';

const NO_POINT = 0xffffffff;

interface Maps {
  depths: Float32Array;
  indices: Uint32Array;
}

/** For each photo, the depth and the source index of the nearest seen point in each pixel, as two TIFF files. */
export class DepthMaps implements Consumer {
  readonly files: SideFile[] = [];
  private readonly stems: { name: string }[] = [];
  private readonly open = new Map<number, Maps>();
  private readonly placed = new PlacedPoints();
  private readonly sourceIndices = new Uint32Array(CHUNK_POINTS);
  private readonly written = new Set<number>();

  private constructor(
    private readonly store: Store,
    private readonly cloud: CloudData,
    private readonly cameras: CameraData,
  ) {}

  static async create(store: Store, cloud: CloudData, cameras: CameraData): Promise<DepthMaps> {
    const maps = new DepthMaps(store, cloud, cameras);
    await store.needRoom(cameras.cameras.reduce((sum, _, index) => sum + maps.bytesFor(index), 0));
    return maps;
  }

  bytesFor(camera: number): number {
    const { width, height } = this.cameras.lenses[this.cameras.cameras[camera].lens];
    return 8 * width * height;
  }

  async begin(cameras: number[]): Promise<void> {
    for (const [camera, maps] of this.open) if (!cameras.includes(camera)) await this.write(camera, maps);
    for (const camera of cameras) this.open.set(camera, this.open.get(camera) ?? this.emptyMaps(camera));
  }

  async see(answers: ChunkAnswers): Promise<void> {
    const seen = await answers.withPoints();
    const sourceIndices = this.sourceIndices.subarray(0, seen.chunk.count);
    await this.store.read(this.cloud.sourceIndices.blob, 4 * seen.chunk.first, sourceIndices);
    for (const visibility of seen.visibilities) {
      const maps = this.open.get(visibility.cameraView.index) as Maps;
      for (let first = 0; first < seen.chunk.count; first += PLACED_POINTS)
        keepNearest(
          maps,
          visibility.cameraView.projector.lens.width,
          this.placed.place(seen, visibility, first),
          sourceIndices,
        );
    }
  }

  /** Gives empty maps to the cameras that saw nothing. */
  async finish(): Promise<void> {
    for (const camera of this.cameras.cameras.keys())
      if (!this.written.has(camera)) await this.write(camera, this.emptyMaps(camera));
  }

  private emptyMaps(camera: number): Maps {
    const pixels = this.bytesFor(camera) / 8;
    return { depths: new Float32Array(pixels), indices: new Uint32Array(pixels).fill(NO_POINT) };
  }

  private async write(camera: number, { depths, indices }: Maps): Promise<void> {
    const { name, lens } = this.cameras.cameras[camera];
    const { width, height } = this.cameras.lenses[lens];
    const plain = name
      .replace(/\.[a-z]\w{1,3}$/i, '')
      .replace(/^[.-]|[^\p{L}\p{N}._-]+/gu, '_')
      .slice(-200);
    const stem = unusedName(plain, this.stems);
    this.stems.push({ name: stem });
    for (const [kind, header, values] of [
      ['depth', tiffHeader(width, height, 'float32', 0), depths],
      ['index', tiffHeader(width, height, 'uint32', NO_POINT), indices],
    ] as const) {
      const writer = await BlobWriter.create(this.store);
      await writer.append(header);
      await writer.append(values);
      this.files.push({ name: `${stem}.${kind}.tif`, content: writer.ref });
    }
    this.open.delete(camera);
    this.written.add(camera);
  }
}

function keepNearest({ depths, indices }: Maps, width: number, placed: PlacedPoints, sourceIndices: Uint32Array): void {
  const { count, points, us, vs } = placed;
  for (let i = 0; i < count; i++) {
    const pixel = (vs[i] | 0) * width + (us[i] | 0);
    const depth = Math.fround(placed.depths[i]);
    const index = sourceIndices[points[i]];
    if (depths[pixel] > 0 && (depth > depths[pixel] || (depth === depths[pixel] && index > indices[pixel]))) continue;
    depths[pixel] = depth;
    indices[pixel] = index;
  }
}
