import type { Job } from '../../core/job.ts';
import { Kernel, MAX_GROUPS } from '../../gpu/kernel.ts';
import { Pacer } from '../../gpu/pacer.ts';
import type { GpuSession } from '../../gpu/session.ts';
import wholeSource from '../../gpu/whole.wgsl?raw';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { CLUSTER, CONE_WORDS } from './clusters.ts';
import source from './solid-angle.wgsl?raw';
import type { Subject } from './subject.ts';

const FOR_FEW_EDGES = new Kernel(wholeSource + source, 'measure', { GROUP: 32 });
const FOR_MANY_EDGES = new Kernel(wholeSource + source, 'measure', { GROUP: 64 });
const MANY_EDGES = 4096;
const OUT_OF_ROOM = -2;
const EDGE_BYTES = 64;
const TRIANGLE_BYTES = 48;
const ENTRY_BYTES = 16;
const ENTRIES_PER_ARC = 3;
const CELL_BYTES = 20;
/** Enough groups at once to fill a large GPU. */
const MAX_SLOTS = 4096;

/** Solid angles in float32, from eyes in working coordinates. */
export class GpuViews {
  private readonly buffers: Record<
    'clusters' | 'edges' | 'corners' | 'eyes' | 'angles' | 'lists' | 'entries' | 'cells',
    GPUBuffer
  >;
  private readonly pacer = new Pacer(16, 16 * MAX_GROUPS);
  private readonly clusterRoom: number;
  private readonly scratchBytes: number;
  /** Silhouettes that each group has room for. It grows when one view has more. */
  private arcRoom: number;

  static fits(job: Job, { gpu }: GpuSession, { edges, surface }: Subject): boolean {
    const sizes = [EDGE_BYTES * (edges.length / 4 + CLUSTER), (TRIANGLE_BYTES * surface.indices.length) / 3];
    return Math.max(...sizes) <= gpu.maxBindingBytes && sizes[0] + sizes[1] <= job.memoryBudget / 2;
  }

  constructor(
    job: Job,
    private readonly session: GpuSession,
    private readonly subject: Subject,
  ) {
    const filled = (label: string, values: Float32Array): GPUBuffer => {
      const buffer = session.buffer(label, values.byteLength);
      session.upload(buffer, values);
      return buffer;
    };
    const clusters = new Float32Array(subject.cones.length + subject.spheres.length);
    clusters.set(subject.cones);
    clusters.set(subject.spheres, subject.cones.length);
    this.buffers = {
      clusters: filled('clusters', clusters),
      edges: filled('edges', packEdges(subject)),
      corners: filled('corners', packCorners(subject)),
      eyes: session.buffer('eyes', 0),
      angles: session.buffer('angles', 0),
      lists: session.buffer('lists', 0),
      entries: session.buffer('entries', 0),
      cells: session.buffer('cells', 0),
    };
    this.clusterRoom = subject.cones.length / CONE_WORDS;
    this.arcRoom = Math.ceil(64 + 5 * (subject.edges.length / 4) ** 0.7);
    this.scratchBytes = Math.min(session.gpu.maxBindingBytes, job.memoryBudget / 8);
  }

  /** A result is negative where float32 could not be trusted. */
  async measure(eyes: Float32Array, advance: Advance): Promise<Float32Array> {
    const angles = await this.run(eyes, advance);
    const cramped: number[] = [];
    for (let eye = 0; eye < angles.length; eye++) if (angles[eye] === OUT_OF_ROOM) cramped.push(eye);
    if (cramped.length === 0 || 2 * this.slotBytes() > this.scratchBytes) return angles;
    this.arcRoom *= 2;
    const again = Float32Array.from(cramped.flatMap((eye) => [...eyes.subarray(3 * eye, 3 * eye + 3)]));
    for (const [at, angle] of (await this.measure(again, () => advance(1))).entries()) angles[cramped[at]] = angle;
    return angles;
  }

  release(): void {
    for (const buffer of Object.values(this.buffers)) this.session.free(buffer);
  }

  private slotBytes(): number {
    return 4 * this.clusterRoom + (4 + CELL_BYTES + ENTRIES_PER_ARC * ENTRY_BYTES) * this.arcRoom;
  }

  private async run(eyes: Float32Array, advance: Advance): Promise<Float32Array> {
    const { session, buffers, subject, clusterRoom, arcRoom } = this;
    const angles = new Float32Array(eyes.length / 3);
    const slots = Math.max(1, Math.min(angles.length, MAX_SLOTS, Math.floor(this.scratchBytes / this.slotBytes())));
    const entryRoom = ENTRIES_PER_ARC * arcRoom;
    buffers.eyes = session.withRoom(buffers.eyes, eyes.byteLength);
    buffers.angles = session.withRoom(buffers.angles, angles.byteLength);
    buffers.lists = session.withRoom(buffers.lists, 4 * slots * (clusterRoom + arcRoom));
    buffers.entries = session.withRoom(buffers.entries, ENTRY_BYTES * slots * entryRoom);
    buffers.cells = session.withRoom(buffers.cells, CELL_BYTES * slots * arcRoom);
    session.upload(buffers.eyes, eyes);
    const kernel = subject.edges.length / 4 < MANY_EDGES ? FOR_FEW_EDGES : FOR_MANY_EDGES;
    const params = { triangleCount: subject.surface.indices.length / 3, clusterRoom, arcRoom, entryRoom };
    const encode = (first: number, count: number): void => {
      for (let done = 0; done < count; done += slots)
        session.dispatch(kernel, Math.min(slots, count - done), buffers, { ...params, firstEye: first + done });
    };
    await session.paced(this.pacer, angles.length, encode, advance);
    return session.download(buffers.angles, angles);
  }
}

/** Padded to whole clusters with edges that have no triangles. */
function packEdges({ edges, points, planes, cones }: Subject): Float32Array {
  const packed = new Float32Array(16 * CLUSTER * Math.max(1, cones.length / CONE_WORDS));
  for (let at = 0; at < edges.length; at++) {
    const item = edges[at];
    if (at % 4 < 2) {
      for (let axis = 0; axis < 3; axis++) packed[4 * at + axis] = points[3 * item + axis];
    } else {
      for (let term = 0; term < 4; term++) packed[4 * at + term] = Math.sign(item) * planes[4 * Math.abs(item) + term];
    }
  }
  return packed;
}

function packCorners({ surface: { indices }, points }: Subject): Float32Array {
  const packed = new Float32Array(4 * indices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    for (let axis = 0; axis < 3; axis++) packed[4 * corner + axis] = points[3 * indices[corner] + axis];
  }
  return packed;
}
