import { LineBasicMaterial, LineSegments } from 'three';
import { PLAIN_COLORS } from '../../compute/display/colors.ts';
import { curveLines } from '../../compute/display/curve-lines.ts';
import type { CurveData } from '../../compute/geometry/curves.ts';
import { layerStore } from '../bridge.ts';
import { colorOf, geometryOf, type LayerObject, type ObjectOrder, placed } from './layer-object.ts';

export async function buildCurveObject({ data }: ObjectOrder<CurveData>): Promise<LayerObject> {
  const { origin, positions } = await curveLines(layerStore, data);
  return placed(
    new LineSegments(geometryOf(positions), new LineBasicMaterial({ color: colorOf(PLAIN_COLORS.curves) })),
    origin,
  );
}
