import { seededRandom } from '../../core/random.ts';
import type { Bounds } from '../../geometry/bounds.ts';
import { quaternionOfRotation } from '../../geometry/camera.ts';
import type { CloudScan, ScannerPose } from '../../geometry/cloud/scans.ts';
import { type ChannelPlan, OWN_PREFIX } from './plan-channels.ts';
import { type Channel, COLORS } from './scans.ts';

export interface WrittenScan extends CloudScan {
  count: number;
  fileOffset: number;
  /** In the scanner's own axes. */
  bounds: Bounds;
}

const NAMESPACES = [
  'xmlns="http://www.astm.org/COMMIT/E57/2010-e57-v1.0"',
  'xmlns:nor="http://www.libe57.org/E57_NOR_surface_normals.txt"',
  `xmlns:${OWN_PREFIX}="urn:meshwright:e57:attributes"`,
];

/** The file's XML section. Its identifiers come from `seed`, so that the same points give the same file. */
export function xmlOfScans(plan: ChannelPlan, scans: WrittenScan[], system: string, seed: number): string {
  const random = seededRandom(seed);
  const guid = (): string =>
    text(
      'guid',
      '{xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx}'.replace(/x/g, () => Math.floor(16 * random()).toString(16)),
    );
  const list = 'type="Vector" allowHeterogeneousChildren="1"';
  return `<?xml version="1.0" encoding="UTF-8"?>\n${parent('e57Root', `type="Structure" ${NAMESPACES.join(' ')}`, [
    text('formatName', 'ASTM E57 3D Imaging Data File'),
    guid(),
    ...numbers('Integer', { versionMajor: 1, versionMinor: 0 }),
    text('e57LibraryVersion', 'Meshwright'),
    text('coordinateMetadata', system),
    parent(
      'data3D',
      list,
      scans.map((scan) =>
        structure('vectorChild', [
          guid(),
          ...(scan.name ? [text('name', scan.name)] : []),
          ...(scan.pose ? [poseXml(scan.pose)] : []),
          ...limitsXml(plan, scan.bounds),
          parent('points', `type="CompressedVector" fileOffset="${scan.fileOffset}" recordCount="${scan.count}"`, [
            structure('prototype', plan.channels.map(channelXml)),
            parent('codecs', list, []),
          ]),
        ]),
      ),
    ),
    parent('images2D', list, []),
  ])}\n`;
}

function poseXml({ rotation, position }: ScannerPose): string {
  const quaternion = quaternionOfRotation(rotation);
  const [w, x, y, z] = quaternion.map((part) => (quaternion[0] < 0 ? -part : part));
  return structure('pose', [
    structure('rotation', numbers('Float', { w, x, y, z })),
    structure('translation', numbers('Float', { x: position[0], y: position[1], z: position[2] })),
  ]);
}

function limitsXml({ channels, intensityLimits }: ChannelPlan, { min, max }: Bounds): string[] {
  const ends = (type: string, name: string, [least, greatest]: number[]): string[] =>
    numbers(type, { [`${name}Minimum`]: least, [`${name}Maximum`]: greatest });
  const rangesOf = (names: string[]): string[] =>
    channels
      .filter(({ name }) => names.includes(name))
      .flatMap(({ name, minimum, maximum }) => ends('Integer', name.replace('Index', ''), [minimum, maximum]));
  const isWhole = channels.some(({ name, kind }) => name === 'intensity' && kind === 'integer');
  return Object.entries({
    cartesianBounds: [...'xyz'].flatMap((name, axis) => ends('Float', name, [min[axis], max[axis]])),
    indexBounds: rangesOf(['rowIndex', 'columnIndex']),
    intensityLimits: intensityLimits ? ends(isWhole ? 'Integer' : 'Float', 'intensity', intensityLimits) : [],
    colorLimits: rangesOf(COLORS),
  }).flatMap(([name, children]) => (children.length > 0 ? structure(name, children) : []));
}

function channelXml({ name, kind, bits, minimum, maximum, scale, offset }: Channel): string {
  if (kind === 'float') return `<${name} type="Float" precision="${bits === 32 ? 'single' : 'double'}"/>`;
  const type = scale === 1 && offset === 0 ? '"Integer"' : `"ScaledInteger" scale="${scale}" offset="${offset}"`;
  // Even a prototype's own value must lie in its range.
  return `<${name} type=${type} minimum="${minimum}" maximum="${maximum}">${minimum}</${name}>`;
}

function parent(name: string, attributes: string, children: string[]): string {
  return [`<${name} ${attributes}>`, ...children, `</${name}>`].join('\n');
}

function structure(name: string, children: string[]): string {
  return parent(name, 'type="Structure"', children);
}

function numbers(type: string, values: Record<string, number>): string[] {
  return Object.entries(values).map(([name, value]) => `<${name} type="${type}">${value}</${name}>`);
}

function text(name: string, value: string): string {
  const safe = value.replace(/[\p{Cc}\ufffe\uffff]/gu, ' ').replaceAll(']]>', ']]]]><![CDATA[>');
  return `<${name} type="String"><![CDATA[${safe}]]></${name}>`;
}
