import { typicalSpacing } from '../../geometry/cloud/chunk-spacing.ts';
import type { CloudData } from '../../geometry/cloud/cloud.ts';

/** Twice the cloud's own spacing leaves about a sixth of a surface's points. */
export function suggestedSpacing(cloud: CloudData): number {
  return Number((2 * typicalSpacing(cloud)).toPrecision(1)) || 1;
}
