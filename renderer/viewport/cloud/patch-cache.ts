import { BufferAttribute, type BufferGeometry, Group, Points, type ShaderMaterial } from 'three';
import type { DrawRange } from '../../../compute/display/detail/choose-nodes.ts';
import type { DetailNode } from '../../../compute/display/detail/detail-node.ts';
import { geometryOf } from '../layer-object.ts';
import type { PlacedPatch } from './cloud-reader.ts';

/** The nodes that are loaded, each as one three.js object. */
export class PatchCache {
  readonly group = new Group();
  /** From the least recently drawn. */
  private readonly loaded = new Map<DetailNode, Points<BufferGeometry, ShaderMaterial[]>>();
  private pointCount = 0;

  constructor(
    private readonly material: ShaderMaterial,
    private readonly hasScale: boolean,
  ) {}

  has(node: DetailNode): boolean {
    return this.loaded.has(node);
  }

  add(node: DetailNode, { origin, positions, spacings, values, colors }: PlacedPatch): void {
    const geometry = geometryOf(positions, this.hasScale ? undefined : colors);
    geometry.setAttribute('spacing', new BufferAttribute(spacings, 1));
    if (this.hasScale) geometry.setAttribute('value', new BufferAttribute(values, 1));
    // With a list of materials, three.js draws the geometry's groups, and nothing else of it.
    const points = new Points(geometry, [this.material]);
    points.position.set(...origin);
    points.frustumCulled = false;
    // The overview comes before any frame, and is readied with the group.
    if (!node.parent) this.group.add(points);
    this.loaded.set(node, points);
    this.pointCount += node.pointCount;
  }

  /** Shows just these ranges, and frees the nodes that have gone longest unused until `capacity` points are left. */
  show(ranges: Map<DetailNode, DrawRange[]>, capacity: number): void {
    this.group.clear();
    for (const [node, parts] of ranges) {
      const points = this.loaded.get(node);
      if (!points) continue;
      points.geometry.clearGroups();
      for (const { start, count } of parts) points.geometry.addGroup(start, count);
      this.group.add(points);
      this.loaded.delete(node);
      this.loaded.set(node, points);
    }
    for (const [node, points] of this.loaded) {
      if (this.pointCount <= capacity) break;
      // The overview stays, since every other node falls back on it.
      if (ranges.has(node) || !node.parent) continue;
      points.geometry.dispose();
      this.loaded.delete(node);
      this.pointCount -= node.pointCount;
    }
  }

  dispose(): void {
    for (const { geometry } of this.loaded.values()) geometry.dispose();
    this.loaded.clear();
  }
}
