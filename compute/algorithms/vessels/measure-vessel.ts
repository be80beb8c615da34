import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { branchesOf, type CurveGraph, nodePoint } from '../../geometry/curve-graph.ts';
import { type CurveData, nodeAttribute, storeCurves, VESSEL_ATTRIBUTES } from '../../geometry/curves.ts';
import { worldToGrid } from '../../geometry/grid-frame.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { MAX_SERIES_VALUES, type Plot, type PlotSeries } from '../../geometry/plot.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import { scalarsOf } from '../../geometry/voxel-scalars.ts';
import type { Computed } from '../context.ts';
import { ScalarVolume } from '../segmentation/scalar-volume.ts';
import { loadSegments } from '../segmentation/segments.ts';
import type { CentreLine } from '../skeleton/centre-line/centre-line.ts';
import { contrastAlong, sectionsInGrid } from './grid-sections.ts';
import { sectionsInMesh } from './mesh-sections.ts';
import { circleOf, diameterOf, type Sections } from './outline.ts';
import { smoothedAlong } from './profile.ts';
import { Course, type Station } from './stations.ts';
import { worstNarrowing } from './stenosis.ts';

/** In percent. A slighter dip is a vessel's own unevenness, and has no place worth showing. */
const LEAST_STENOSIS = 10;

async function sectionsIn(job: Job, wall: MeshData | VoxelData | ScalarVolume, stations: Station[]): Promise<Sections> {
  if (wall instanceof ScalarVolume) {
    const contrast = contrastAlong(wall, stations);
    if (!(Math.abs(contrast.lumen - contrast.background) > 0))
      throw new InputError('the scan shows no vessel along the line');
    return sectionsInGrid(job, wall, stations, contrast);
  }
  if (wall.kind === 'mesh') return { sections: await sectionsInMesh(job, wall, stations), blurVariance: 0 };
  const scalars = scalarsOf(wall);
  if (scalars) return sectionsIn(job, await ScalarVolume.load(job, wall, scalars), stations);
  const voxels = stations.map(({ centre }) => worldToGrid(wall, centre).map(Math.floor));
  const [segment] = [...(await loadSegments(job, wall)).values()]
    .map((bits) => ({ bits, held: voxels.filter(([x, y, z]) => bits.isSet(x, y, z)).length }))
    .sort((a, b) => b.held - a.held);
  if (!segment?.held) throw new InputError('the line does not pass through the mask');
  const mask = { frame: wall, at: (x: number, y: number, z: number) => Number(segment.bits.isSet(x, y, z)) };
  return sectionsInGrid(job, mask, stations, { lumen: 1, background: 0 });
}

/**
 * The area and the least and greatest diameter at each node, in the plane square to the line, and the worst narrowing.
 * Without a `wall` each section is the node's inscribed circle. Time is the nodes times the cost of one section.
 */
export async function measureVessel(
  job: Job,
  { graph, forks }: CentreLine,
  wall?: MeshData | VoxelData | ScalarVolume,
): Promise<Computed<CurveData>> {
  const course = new Course(graph, [...graph.radii.keys()]);
  const { distances } = course;
  const grid = wall instanceof ScalarVolume ? wall.frame : wall?.kind === 'voxels' ? wall : undefined;
  // Within a voxel, differences between sections are its steps and its noise.
  const grain = grid ? Math.max(...grid.voxelSize) : 0;
  const stations = course.stationsAt(distances, 2 * grain);
  const { sections, blurVariance } = wall
    ? await sectionsIn(job, wall, stations)
    : { sections: stations.map(({ radius }) => circleOf(radius)), blurVariance: 0 };
  const [areas, least, greatest] = VESSEL_ATTRIBUTES.map((name) =>
    smoothedAlong(
      distances,
      sections.map((section) => section[name]),
      2.5 * grain,
      blurVariance,
    ),
  );

  // A cap, or the scan's edge, cuts into the sections within a radius or so of each end.
  const margins = [0, course.length].map((end) =>
    Math.min(
      course.length / 4,
      graph.radii.reduce(
        (most, radius, at) => (Math.abs(distances[at] - end) < 3 * radius ? Math.max(most, radius) : most),
        0,
      ),
    ),
  );
  const inner = [...distances.keys()].filter(
    (at) => distances[at] >= margins[0] && distances[at] <= course.length - margins[1],
  );
  const nodes = inner.length > 0 ? inner : [...distances.keys()];
  const narrowing = worstNarrowing(
    nodes.map((at) => distances[at]),
    nodes.map((at) => diameterOf(areas[at])),
    forks.map((at) => distances[at]),
  );
  const worst = nodes[narrowing.index];
  const isNarrowed = narrowing.percent >= LEAST_STENOSIS;

  const data = await storeCurves(job.store, graph);
  for (const [index, values] of [areas, least, greatest].entries())
    data.attributes.push(await nodeAttribute(job.store, VESSEL_ATTRIBUTES[index], Float32Array.from(values)));
  const [{ meanRadius, leastRadius, tortuosity }] = branchesOf(graph);
  return {
    data,
    report: {
      stenosis: narrowing.percent,
      smallestArea: nodes.reduce((smallest, at) => Math.min(smallest, areas[at]), Infinity),
      ...(isNarrowed && {
        stenosisAt: nodePoint(graph, worst),
        stenosisDistance: distances[worst],
        narrowedDiameter: diameterOf(areas[worst]),
        healthyDiameter: narrowing.healthyDiameter,
      }),
      from: nodePoint(graph, 0),
      to: nodePoint(graph, distances.length - 1),
      meanRadius,
      leastRadius,
      narrowestAt: nodePoint(graph, graph.radii.indexOf(leastRadius)),
      tortuosity,
    },
    plots: plotsOf(graph, distances, { areas, least, greatest }, isNarrowed ? [distances[worst]] : []),
  };
}

function plotsOf(
  graph: CurveGraph,
  distances: number[],
  values: Record<'areas' | 'least' | 'greatest', number[]>,
  narrowings: number[],
): Plot[] {
  const stride = Math.ceil(distances.length / MAX_SERIES_VALUES);
  const nodes = [...distances.keys()].filter((at) => at % stride === 0);
  const [x, positions] = [nodes.map((at) => distances[at]), nodes.flatMap((at) => nodePoint(graph, at))];
  const line = (name: string, all: number[]): PlotSeries => ({
    name,
    style: 'line',
    x,
    y: nodes.map((at) => all[at]),
    positions,
  });
  const common = {
    x: { label: 'Distance', dimension: 'length' },
    marks: narrowings.map((at) => ({ label: 'Stenosis', x: at })),
  } satisfies Partial<Plot>;
  return [
    {
      ...common,
      title: 'Diameter',
      y: { label: 'Diameter', dimension: 'length' },
      series: [line('Least', values.least), line('Greatest', values.greatest)],
    },
    {
      ...common,
      title: 'Cross-section',
      y: { label: 'Area', dimension: 'area' },
      series: [line('Area', values.areas)],
    },
  ];
}
