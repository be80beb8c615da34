import { Group } from 'three';
import { bytesOf } from '../../compute/core/scalars.ts';
import { getBlob } from '../../compute/core/store.ts';
import { columnColors, PLAIN_COLORS, type Rgb } from '../../compute/display/colors.ts';
import { CRITICAL_COLORS } from '../../compute/display/field-slice.ts';
import { emptyHistogram, tally } from '../../compute/display/histogram.ts';
import { readColumn } from '../../compute/geometry/attribute.ts';
import { type CurveGraph, neighboursOf } from '../../compute/geometry/curve-graph.ts';
import { CRITICAL_TYPES, type CurveData, holdsContours, loadCurves } from '../../compute/geometry/curves.ts';
import { gather } from '../../compute/geometry/reorder.ts';
import { subtract, type Vec3 } from '../../compute/geometry/vector.ts';
import { layerStore } from '../bridge.ts';
import { curveStyleOf } from './curves/curve-style.ts';
import { FieldPlane } from './curves/field-plane.ts';
import { type Dots, disposeShape, dots, wideLines } from './curves/screen-shapes.ts';
import type { LayerObject, ObjectOrder } from './layer-object.ts';

const OUTLINE: Rgb = [12, 14, 18];

function pointsOf({ positions }: CurveGraph, nodes: Uint32Array): Float32Array {
  return new Float32Array(gather(bytesOf(positions), 12, nodes).buffer);
}

function isWithinWalls({ positions, radii, origin }: CurveGraph, point: Vec3): boolean {
  const [x, y, z] = subtract(point, origin);
  return radii.some(
    (radius, node) =>
      (positions[3 * node] - x) ** 2 + (positions[3 * node + 1] - y) ** 2 + (positions[3 * node + 2] - z) ** 2 <
      radius ** 2,
  );
}

async function criticalDots({ criticalPoints }: CurveData): Promise<Dots | undefined> {
  if (!criticalPoints) return undefined;
  const colors = criticalPoints.counts.flatMap((count, type) =>
    Array<Rgb>(count).fill(CRITICAL_COLORS[CRITICAL_TYPES[type]]),
  );
  return dots(await getBlob(layerStore, criticalPoints.positions, Float32Array), Uint8Array.from(colors.flat()), 13);
}

export async function buildCurveObject({ data, layer, invalidate }: ObjectOrder<CurveData>): Promise<LayerObject> {
  const graph = await loadCurves(layerStore, data);
  const attribute = data.attributes.find(({ name }) => name === layer.colorBy);
  const column = attribute && (await readColumn(layerStore, attribute, 0, data.nodeCount));
  const colors =
    attribute && column
      ? columnColors(attribute, column)
      : Uint8Array.from({ length: 3 * data.nodeCount }, (_, at) => PLAIN_COLORS.curves[at % 3]);
  // A contour ends only because the survey does.
  const tipNodes = Uint32Array.from(
    (holdsContours(data) ? [] : neighboursOf(data.nodeCount, graph.edges)).flatMap((others, node) =>
      others.length < 2 ? [node] : [],
    ),
  );

  const segments = pointsOf(graph, graph.edges);
  const outline = wideLines(segments, OUTLINE, 1);
  const lines = wideLines(segments, gather(colors, 3, graph.edges), 1);
  const tips = dots(pointsOf(graph, tipNodes), gather(colors, 3, tipNodes), 1);
  const critical = await criticalDots(data);
  const plane = data.field && new FieldPlane(data.field, data.origin, invalidate);
  const shapes = [outline, lines, tips, ...(critical ? [critical] : [])];
  const parts = [...(plane ? [plane.mesh] : []), ...shapes];
  const object = new Group().add(...parts);
  object.position.set(...data.origin);

  let style = curveStyleOf();
  return {
    object,
    histogram: attribute && column && tally(emptyHistogram(attribute), attribute, column),
    get isBusy() {
      return plane?.isLoading;
    },
    restyle: (values) => {
      style = curveStyleOf(values);
      outline.material.linewidth = style.lineWidth + 2;
      lines.material.linewidth = style.lineWidth;
      tips.material.size = 2 * style.lineWidth + 5;
      if (critical) critical.visible = style.criticalPoints;
      plane?.show(style);
      // A wider line, such as a centre line, goes over the skeleton that it was taken from.
      for (const [index, part] of parts.entries()) part.renderOrder = 10 * style.lineWidth + index;
    },
    update: ({ camera }) => {
      // From inside, the walls should hide what is round the bend.
      const isHidden = !style.onTop || isWithinWalls(graph, camera.position.toArray());
      for (const { material } of parts) material.depthTest = isHidden;
    },
    dispose: () => {
      shapes.forEach(disposeShape);
      plane?.dispose();
    },
  };
}
