// Legacy VTK, version 3, which every program that reads VTK can take.
import { InputError } from '../../core/errors.ts';
import { bytesOf, type NumberArray, type NumberType, SCALAR_BYTES } from '../../core/scalars.ts';
import type { VoxelData } from '../../geometry/voxel-grid.ts';
import type { Writer } from '../format.ts';
import type { ByteSink } from '../io/files.ts';
import { frameNote } from '../io/frame-note.ts';
import { appendText } from '../text/write-text.ts';
import { densePlanes } from '../volume/dense-planes.ts';
import { measureOf, unscaled, volumesOf } from '../volume/export-volume.ts';
import { PLAIN_LAYOUT, placementOf } from '../volume/placement.ts';
import { swapBytes } from '../volume/volume.ts';
import { linesOf, type OutputArray, type OutputCells, type PolyLayer, polyDataOf, type Runs } from './poly-data.ts';

const TYPE_NAMES: Record<NumberType, string> = {
  int8: 'char',
  uint8: 'unsigned_char',
  int16: 'short',
  uint16: 'unsigned_short',
  int32: 'int',
  uint32: 'unsigned_int',
  float32: 'float',
  float64: 'double',
};
const SECTIONS = { Verts: 'VERTICES', Lines: 'LINES', Polys: 'POLYGONS' };

class LegacyWriter {
  constructor(
    private readonly sink: ByteSink,
    private readonly isText: boolean,
  ) {}

  line(text: string): Promise<void> {
    return appendText(this.sink, `${text}\n`);
  }

  start(title: string, dataset: string): Promise<void> {
    return this.line(`# vtk DataFile Version 3.0\n${title}\n${this.isText ? 'ASCII' : 'BINARY'}\nDATASET ${dataset}`);
  }

  async array(heading: string, runs: Runs, type: NumberType, each: number): Promise<void> {
    await this.line(heading);
    for await (const run of runs()) await this.values(run, type, each);
    if (!this.isText) await this.line('');
  }

  async cells(section: string, { count, size, runs }: OutputCells): Promise<void> {
    await this.line(`${section} ${count} ${count + size}`);
    for (const [points, each] of runs()) {
      const counted = new Int32Array((points.length / each) * (each + 1)).fill(each);
      for (let at = 0; at < points.length; at++) counted[at + 1 + Math.floor(at / each)] = points[at];
      await this.values(counted, 'int32', each + 1);
    }
    if (!this.isText) await this.line('');
  }

  async attributes(section: string, count: number, arrays: OutputArray[]): Promise<void> {
    if (arrays.length > 0) await this.line(`${section} ${count}`);
    const others = arrays.filter(({ role }) => !role);
    for (const array of [...arrays.filter(({ role }) => role), ...others]) {
      const { role, type, components, runs } = array;
      const [name, typeName] = [encodeURIComponent(array.name.replace(/\p{Cs}/gu, '?')), TYPE_NAMES[type]];
      if (array === others[0]) await this.line(`FIELD FieldData ${others.length}`);
      const heading = {
        color: `COLOR_SCALARS ${name} ${components}`,
        normal: `NORMALS ${name} ${typeName}`,
        uv: `TEXTURE_COORDINATES ${name} ${components} ${typeName}`,
        scalars: `SCALARS ${name} ${typeName} ${components}\nLOOKUP_TABLE default`,
        field: `${name} ${components} ${count} ${typeName}`,
      }[role ?? 'field'];
      await this.array(heading, role === 'color' && this.isText ? asFractions(runs) : runs, type, components);
    }
  }

  private values(run: NumberArray, type: NumberType, each: number): Promise<void> {
    if (this.isText) return appendText(this.sink, linesOf(run, each));
    return this.sink.append(swapBytes(bytesOf(run).slice(), SCALAR_BYTES[type]));
  }
}

function asFractions(runs: Runs): Runs {
  return async function* () {
    for await (const run of runs()) yield Float32Array.from(run, (value) => value / 255);
  };
}

/** Curves are always text. */
export const writeVtk: Writer<PolyLayer> = async (job, data, { sink, text = false, ...frame }) => {
  const { subject, pointCount, points, cells, pointArrays, cellArrays } = await polyDataOf(job, data);
  const lists = Object.entries(cells).filter(([, { count }]) => count > 0);
  if (lists.some(([, { count, size }]) => count + size >= 2 ** 31))
    throw new InputError('there are too many points for the counts of a VTK file');
  const writer = new LegacyWriter(sink, text || data.kind === 'curves');
  await writer.start(frameNote(subject, frame), 'POLYDATA');
  await writer.array(`POINTS ${pointCount} ${TYPE_NAMES[points.type]}`, points.runs, points.type, 3);
  for (const [name, list] of lists) await writer.cells(SECTIONS[name as keyof typeof SECTIONS], list);
  await job.advance('Writing', 0.5);
  await writer.attributes('POINT_DATA', pointCount, pointArrays);
  const cellCount = lists.reduce((sum, [, { count }]) => sum + count, 0);
  await writer.attributes('CELL_DATA', cellCount, cellArrays);
};

export const writeVtkImage: Writer<VoxelData> = async (job, grid, { sink, text = false, ...frame }) => {
  if (grid.axes)
    throw new InputError('a VTK image cannot be turned or tilted, as this grid is; MetaImage and NRRD can');
  const volumes = volumesOf(job, grid, 'VTK');
  const { sizes, firstCentre } = placementOf(grid, PLAIN_LAYOUT);
  const { type, convert } = unscaled(volumes);
  const writer = new LegacyWriter(sink, text);
  await writer.start(frameNote('Volume', frame, measureOf(grid, volumes[0])), 'STRUCTURED_POINTS');
  await writer.line(
    `DIMENSIONS ${sizes.join(' ')}\nSPACING ${grid.voxelSize.join(' ')}\nORIGIN ${firstCentre.join(' ')}`,
  );
  const arrays = volumes.map(
    (samples, index): OutputArray => ({
      name: samples.attribute?.name ?? 'mask',
      type,
      components: 1,
      role: index === 0 ? 'scalars' : undefined,
      runs: () => convert(densePlanes(job, grid, PLAIN_LAYOUT, samples)),
    }),
  );
  await writer.attributes('POINT_DATA', sizes[0] * sizes[1] * sizes[2], arrays);
};
