import type { BrickLookup } from '../../../geometry/voxel-grid.ts';
import {
  denseBricks,
  type GridPart,
  type GridTriangles,
  SUBVOXEL_BITS,
  SUBVOXELS,
  TRIANGLE_WORDS,
} from '../grid-space.ts';
import type { RasterizerPlan, VoxelRasterizer } from './rasterizer.ts';

/** Rows and columns visited between two looks at the cancel signal. */
const WORK_PER_PAUSE = 500_000;
const SLACK = 1e-6;
/** a, b and c of three edges; a cell overlaps if `a x + b y + c > 0` for all three. */
const VIEW_TERMS = 9;
const [ALONG_W, ALONG_U, ALONG_V] = [0, VIEW_TERMS, 2 * VIEW_TERMS];
/** Edge values are exact multiples of 2^-24, so adding this turns `> 0` into `>= 0`. */
const TOUCHING_COUNTS = 2 ** -25;

/** The test of overlap.wgsl and the footprint of voxelize.wgsl. In float64 the edge tests are exact. */
export class CpuRasterizer implements VoxelRasterizer {
  private readonly grid: Uint32Array;
  private firstZ = 0;
  private endZ = 0;
  /** The current triangle in subvoxels. */
  private readonly triangle = new Int32Array(TRIANGLE_WORDS);
  // Its corners are u, u, u, v, v, v, w, w, w; the rest are by x, y and z.
  private readonly corners = new Float64Array(9);
  private readonly edges = new Float64Array(3 * VIEW_TERMS);
  private readonly normal = new Float64Array(3);
  private readonly extent = new Int32Array(3);
  private readonly base = new Int32Array(3);
  private readonly low = new Int32Array(3);
  private readonly high = new Int32Array(3);
  private readonly voxel = new Int32Array(3);

  constructor(private readonly plan: RasterizerPlan) {
    this.grid = new Uint32Array(plan.slabWords * plan.slabsPerPart);
  }

  begin({ firstZ, endZ }: GridPart): void {
    if (firstZ > 0) this.grid.fill(0);
    this.firstZ = firstZ;
    this.endZ = endZ;
  }

  async draw(triangles: GridTriangles, advance: (fraction: number) => Promise<void>): Promise<void> {
    for (let at = 0; at < triangles.indices.length; ) {
      at = this.drawSome(triangles, at);
      await advance(at / triangles.indices.length);
    }
  }

  async readSlab(slab: number): Promise<BrickLookup> {
    return denseBricks(this.grid, slab * this.plan.slabWords);
  }

  private drawSome({ vertices, indices }: GridTriangles, from: number): number {
    const { triangle } = this;
    let at = from;
    for (let work = 0; at < indices.length && work < WORK_PER_PAUSE; at += 3) {
      for (let corner = 0, to = 0; corner < 3; corner++) {
        const vertex = 3 * indices[at + corner];
        triangle[to++] = vertices[vertex];
        triangle[to++] = vertices[vertex + 1];
        triangle[to++] = vertices[vertex + 2];
      }
      work += this.findBounds() > 1 ? this.drawTriangle() : this.fillBounds();
    }
    return at;
  }

  /** Returns the number of axes on which the triangle crosses a voxel boundary. */
  private findBounds(): number {
    const { triangle } = this;
    const { base, low, high } = this;
    let crossed = 0;
    for (let axis = 0; axis < 3; axis++) {
      const least = Math.min(triangle[axis], triangle[3 + axis], triangle[6 + axis]);
      const greatest = Math.max(triangle[axis], triangle[3 + axis], triangle[6 + axis]);
      this.extent[axis] = greatest - least;
      base[axis] = least >> SUBVOXEL_BITS;
      high[axis] = (greatest >> SUBVOXEL_BITS) - base[axis];
      if (high[axis] > 0) crossed++;
    }
    low[2] = Math.max(0, this.firstZ - base[2]);
    high[2] = Math.min(high[2], this.endZ - 1 - base[2]);
    return crossed;
  }

  /** A triangle inside one line of voxels overlaps them all. */
  private fillBounds(): number {
    const { low, high } = this;
    for (let z = low[2]; z <= high[2]; z++) {
      for (let y = 0; y <= high[1]; y++) for (let x = 0; x <= high[0]; x++) this.setVoxel(x, y, z);
    }
    return 1 + high[0] + high[1] + high[2];
  }

  private findNormal(): void {
    const { triangle } = this;
    const px = triangle[3] - triangle[0];
    const py = triangle[4] - triangle[1];
    const pz = triangle[5] - triangle[2];
    const qx = triangle[6] - triangle[0];
    const qy = triangle[7] - triangle[1];
    const qz = triangle[8] - triangle[2];
    const { normal } = this;
    normal[0] = py * qz - pz * qy;
    normal[1] = pz * qx - px * qz;
    normal[2] = px * qy - py * qx;
    if (normal[0] !== 0 || normal[1] !== 0 || normal[2] !== 0) return;
    // A segment. It crosses boundaries on two axes, so it is not along y and this is not zero.
    const usesFirstEdge = px !== 0 || pz !== 0;
    normal[0] = usesFirstEdge ? -pz : -qz;
    normal[2] = usesFirstEdge ? px : qx;
  }

  private drawTriangle(): number {
    const { triangle } = this;
    this.findNormal();
    const { normal, corners, base, extent } = this;
    const [nx, ny, nz] = [Math.abs(normal[0]), Math.abs(normal[1]), Math.abs(normal[2])];
    const w = nx >= ny && nx >= nz ? 0 : ny >= nz ? 1 : 2;
    const isMirrored = extent[(w + 1) % 3] > extent[(w + 2) % 3];
    const u = (w + (isMirrored ? 2 : 1)) % 3;
    const v = 3 - u - w;
    for (let corner = 0; corner < 3; corner++) {
      corners[corner] = triangle[3 * corner + u] / SUBVOXELS - base[u];
      corners[3 + corner] = triangle[3 * corner + v] / SUBVOXELS - base[v];
      corners[6 + corner] = triangle[3 * corner + w] / SUBVOXELS - base[w];
    }
    const handedness = isMirrored ? -1 : 1;
    this.setEdges(ALONG_W, 0, 3, handedness * normal[w] >= 0);
    this.setEdges(ALONG_U, 3, 6, handedness * normal[u] >= 0);
    this.setEdges(ALONG_V, 6, 0, handedness * normal[v] >= 0);
    return this.drawColumns(u, v, w);
  }

  private setEdges(view: number, xs: number, ys: number, isAnticlockwise: boolean): void {
    const { corners, edges } = this;
    const inward = isAnticlockwise ? 1 : -1;
    for (let from = 0, at = view; from < 3; from++, at += 3) {
      const to = from === 2 ? 0 : from + 1;
      const a = (corners[ys + from] - corners[ys + to]) * inward;
      const b = (corners[xs + to] - corners[xs + from]) * inward;
      const furthestInside = (a + Math.abs(a) + b + Math.abs(b)) / 2 || TOUCHING_COUNTS;
      edges[at] = a;
      edges[at + 1] = b;
      edges[at + 2] = furthestInside - a * corners[xs + from] - b * corners[ys + from];
    }
  }

  private drawColumns(uAxis: number, vAxis: number, wAxis: number): number {
    const { corners, edges, normal, low, high, voxel } = this;
    let longest = Math.abs(edges[0]) >= Math.abs(edges[3]) ? 0 : 3;
    if (Math.abs(edges[6]) > Math.abs(edges[longest])) longest = 6;
    const slope = -edges[longest + 1] / (edges[longest] || 1);
    const shearedA = corners[0] - slope * corners[3];
    const shearedB = corners[1] - slope * corners[4];
    const shearedC = corners[2] - slope * corners[5];
    const start = Math.min(shearedA, shearedB, shearedC) + Math.min(slope, 0) - SLACK;
    const end = Math.max(shearedA, shearedB, shearedC) + Math.max(slope, 0) + SLACK;

    const perU = -normal[uAxis] / normal[wAxis];
    const perV = -normal[vAxis] / normal[wAxis];
    const drop = Math.min(perU, 0) + Math.min(perV, 0);
    const climb = Math.max(perU, 0) + Math.max(perV, 0);

    let work = 0;
    for (let v = low[vAxis]; v <= high[vAxis]; v++, work++) {
      const lastColumn = Math.min(high[uAxis], Math.floor(end + slope * v));
      for (let u = Math.max(low[uAxis], Math.floor(start + slope * v)); u <= lastColumn; u++, work++) {
        if (!overlaps(edges, ALONG_W, u, v)) continue;
        const height = corners[6] + perU * (u - corners[0]) + perV * (v - corners[3]);
        const bottom = Math.floor(height + drop);
        const top = Math.min(
          high[wAxis],
          Math.max(bottom, climb > 0 ? Math.ceil(height + climb) - 1 : Math.floor(height)),
        );
        for (let w = Math.max(bottom, low[wAxis]); w <= top; w++) {
          if (!overlaps(edges, ALONG_U, v, w) || !overlaps(edges, ALONG_V, w, u)) continue;
          voxel[uAxis] = u;
          voxel[vAxis] = v;
          voxel[wAxis] = w;
          this.setVoxel(voxel[0], voxel[1], voxel[2]);
        }
      }
    }
    return work;
  }

  /** Relative to the triangle's low corner. */
  private setVoxel(dx: number, dy: number, dz: number): void {
    const x = this.base[0] + dx;
    const y = this.base[1] + dy;
    const z = this.base[2] + dz - this.firstZ;
    const brick = (x >> 5) * this.plan.bricksAlongY + (y >> 5);
    this.grid[(z >> 5) * this.plan.slabWords + (brick << 10) + ((z & 31) << 5) + (y & 31)] |= 1 << (x & 31);
  }
}

function overlaps(edges: Float64Array, at: number, x: number, y: number): boolean {
  return (
    edges[at] * x + edges[at + 1] * y + edges[at + 2] > 0 &&
    edges[at + 3] * x + edges[at + 4] * y + edges[at + 5] > 0 &&
    edges[at + 6] * x + edges[at + 7] * y + edges[at + 8] > 0
  );
}
