import type { BlobRef } from '../core/store.ts';
import type { Attribute } from './attribute.ts';
import type { Bounds } from './bounds.ts';
import type { Facts } from './facts.ts';
import type { Vec3 } from './vector.ts';

/** A graph of nodes joined by straight edges, such as a skeleton. */
export interface CurveData {
  kind: 'curves';
  origin: Vec3;
  bounds: Bounds;
  nodeCount: number;
  /** float32 x, y, z relative to `origin`. */
  positions: BlobRef;
  /** uint32: two nodes for each edge. */
  edges: BlobRef;
  /** One element per node. */
  attributes: Attribute[];
}

export function curveFacts({ nodeCount }: CurveData): Facts {
  return { nodes: nodeCount };
}
