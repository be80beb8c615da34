// Every parser, with valid files for it. A format's reader is found from the table, and its writers give it files.

import { readPoses } from '../../compute/algorithms/sweep/read-poses.ts';
import type { Job } from '../../compute/core/job.ts';
import { getBlob } from '../../compute/core/store.ts';
import type { Format, WriteOptions } from '../../compute/formats/format.ts';
import { parseDatumGrid, parseGeoid, readGridFile } from '../../compute/formats/georeference/grids.ts';
import type { FileSystem } from '../../compute/formats/io/files.ts';
import { readPhoto, readPhotoHeader } from '../../compute/formats/photos/read-photo.ts';
import { tiffHeader } from '../../compute/formats/photos/write-tiff.ts';
import { openProject } from '../../compute/formats/project/open-project.ts';
import { MANIFEST_ENTRY, type Project } from '../../compute/formats/project/project.ts';
import { saveProject } from '../../compute/formats/project/save-project.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { extensionsOf, READABLE_FORMATS } from '../../compute/formats/registry.ts';
import { writeModel } from '../../compute/formats/write-model.ts';
import { LONGITUDE_LATITUDE } from '../../compute/geometry/coordinate-system.ts';
import type { LayerData, LayerKind } from '../../compute/geometry/layer.ts';
import { parseRecipe } from '../../compute/tools/recipes/parse-recipe.ts';
import { gtx, ntv2 } from '../support/grid-files.ts';
import { webpTiff } from '../support/photos.ts';
import { HAND_MADE, JPEG, PNG, type Sample, TEXTURED_OBJ } from './hand-made.ts';
import { type Files, filesWrittenBy, MemoryFiles, MemoryJob } from './memory.ts';
import { FRAMES, RANDOM_MODELS } from './models.ts';

export interface Parser {
  name: string;
  /** Whether it is an entry of `FORMATS`. */
  isFormat?: boolean;
  /** The first file of each set is the one to open. */
  samples: () => Promise<Files[]>;
  /** Gives the models that it read, to be checked. */
  parse: (job: Job, files: FileSystem, path: string) => Promise<LayerData[]>;
  /** Whether a file, or a part of an archive, is one to change. Images are not, unless this says so. */
  changes?: (name: string) => boolean;
}

/** Open CASCADE parses these. */
const NOT_OURS = ['STEP', 'IGES'];

export const FOLDER = '/case/';

export function filesOf(sample: Sample): Files {
  return Object.fromEntries(Object.entries(sample).map(([name, content]) => [FOLDER + name, Buffer.from(content)]));
}

export function variantsOf({ canCompress }: Format): WriteOptions[] {
  return [{}, canCompress ? { compress: true } : { text: true }];
}

export function outputName(format: Format, extension = format.extension): string {
  return `${format.name.startsWith('COLMAP') ? 'images' : 'm'}.${extension}`;
}

async function samplesOf(format: Format): Promise<Files[]> {
  const job = new MemoryJob();
  const samples = (HAND_MADE[format.name] ?? []).map(filesOf);
  for (const kind of Object.keys(format.writers) as LayerKind[]) {
    const models: LayerData[] = [await RANDOM_MODELS[kind](job, FRAMES.plain, 1, 1)];
    if (kind === 'mesh')
      models.push((await readModel(job, new MemoryFiles(filesOf(TEXTURED_OBJ)), `${FOLDER}m.obj`)).data);
    const names = extensionsOf(format).filter((name) => name === format.extension || name.endsWith('.gz'));
    for (const data of models) {
      for (const path of names.map((extension) => FOLDER + outputName(format, extension))) {
        for (const options of variantsOf(format)) {
          const files = await filesWrittenBy((outputs) => writeModel(job, data, outputs, path, options));
          if (!samples.some((known) => known[path] && Buffer.compare(known[path], files[path]) === 0))
            samples.push(files);
        }
      }
    }
  }
  return samples;
}

async function parseModel(job: Job, files: FileSystem, path: string): Promise<LayerData[]> {
  const { data, alsoHolds } = await readModel(job, files, path);
  return alsoHolds ? [data, (await readModel(job, files, path, [alsoHolds])).data] : [data];
}

export async function projectOf(job: Job, kinds: LayerKind[], seed = 1, detail = 1): Promise<Project> {
  const layers: Project['layers'] = [];
  for (const kind of kinds) {
    const data = await RANDOM_MODELS[kind](job, FRAMES.plain, seed, detail);
    layers.push({ id: kind, name: kind, visible: true, units: 'm', up: 'z', made: { type: 'file', path: 'a' }, data });
  }
  return { layers, viewpoint: { eye: [1, 2, 3], target: [0, 0, 0], up: 'z' }, settings: { grid: true } };
}

async function projectSamples(): Promise<Files[]> {
  const job = new MemoryJob();
  const samples: Files[] = [];
  for (const kinds of [['mesh'], ['cloud'], ['voxels'], ['curves', 'cameras'], ['raster']] as LayerKind[][]) {
    const project = await projectOf(job, kinds);
    samples.push(await filesWrittenBy((outputs) => saveProject(job, project, outputs, `${FOLDER}m.mwproj`)));
  }
  return samples;
}

const RECIPE = {
  format: 'meshwright-recipe',
  version: 1,
  input: { units: 'mm', up: 'z' },
  steps: [
    { id: 'small', tool: 'decimate', parameters: { ratio: 0.5, borders: 'lock', shapeOnly: true } },
    { tool: 'transform', parameters: { move: [1, 2, 3] } },
    { tool: 'compare', inputs: { measured: 'small', reference: { file: 'a.stl' } } },
  ],
  output: { from: 'small', extension: 'ply', suffix: '-small' },
};

const given =
  (...samples: Sample[]): Parser['samples'] =>
  async () =>
    samples.map(filesOf);

export const PARSERS: Parser[] = [
  ...READABLE_FORMATS.filter(({ name }) => !NOT_OURS.includes(name)).map((format) => ({
    name: format.name,
    isFormat: true,
    samples: () => samplesOf(format),
    parse: parseModel,
  })),
  { name: 'MTL', samples: given(TEXTURED_OBJ), parse: parseModel, changes: (name) => !name.endsWith('.obj') },
  {
    name: 'project',
    samples: projectSamples,
    parse: async (job, files, path) => (await openProject(job, files, path)).layers.map(({ data }) => data),
    // A project's arrays are guarded by their checksums alone.
    changes: (name) => name === MANIFEST_ENTRY || name.endsWith('.mwproj'),
  },
  {
    name: 'recipe',
    samples: given({ 'm.json': JSON.stringify(RECIPE, null, 1) }),
    async parse(_, files, path) {
      const file = await files.open(path);
      const bytes = Buffer.alloc(file.size);
      await file.read(0, bytes).finally(file.close);
      parseRecipe(bytes.toString());
      return [];
    },
  },
  {
    name: 'datum grid',
    samples: given({ 'm.gsb': ntv2(() => [1, 2]) }),
    async parse(job, files, path) {
      parseDatumGrid(await getBlob(job.store, await readGridFile(job, files, path), Uint8Array)).shiftAt(9, 49);
      return [];
    },
  },
  {
    name: 'geoid',
    samples: given({ 'm.gtx': gtx(() => 47) }),
    async parse(job, files, path) {
      (await parseGeoid(await getBlob(job.store, await readGridFile(job, files, path), Uint8Array)))(9, 49);
      return [];
    },
  },
  { name: 'prj', samples: given({ 'm.xyz': '1 2 3\n', 'm.prj': LONGITUDE_LATITUDE.wkt as string }), parse: parseModel },
  {
    name: 'poses',
    samples: given(
      { 'm.csv': 'x,y,z,qw,qx,qy,qz\n0,0,0,1,0,0,0\n1,2,3,0.5,0.5,0.5,0.5\n' },
      { 'm.csv': 'X;Y;Z;rx;ry;rz\n0;0;0,5;90;0;0\n1;2;3;0;45;10\n' },
      { 'm.csv': 'x y z i j k\n0 0 0 0 0 1\n1 2 3 0 1 0\n' },
    ),
    async parse(job, files, path) {
      const poses = await getBlob(job.store, await readPoses(job, files, path), Float64Array);
      if (!poses.every(Number.isFinite)) throw new Error('unsound poses: a number is not finite');
      return [];
    },
  },
  {
    name: 'photo header',
    samples: given({ 'm.jpg': JPEG }, { 'm.png': PNG }, { 'm.tif': tiffHeader(2, 2, 'float32', -9999) }),
    async parse(_, files, path) {
      const { width, height, bands } = await readPhotoHeader(files, path);
      if (![width, height, bands].every((size) => Number.isInteger(size) && size > 0))
        throw new Error('unsound photo: its size is not in whole numbers');
      return [];
    },
    changes: () => true,
  },
  {
    name: 'WebP in TIFF',
    samples: given({ 'm.tif': webpTiff(3) }, { 'm.tif': webpTiff(4) }),
    async parse(_, files, path) {
      const { width, height, channels, samples } = (await readPhoto(files, path)).raster;
      if (samples.length !== width * height * channels) throw new Error('unsound photo: its samples do not fill it');
      return [];
    },
    changes: () => true,
  },
];
