// The grid files that agencies publish: NTv2 for a datum's shift, and GTX or GeoTIFF for a geoid.
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { dataViewOf, MEGABYTE } from '../../core/scalars.ts';
import { type BlobRef, putBlob } from '../../core/store.ts';
import { withFile } from '../cameras/project-files.ts';
import { cutShort, type FileSystem, hasSignature, readRange } from '../io/files.ts';

const MAX_GRID_BYTES = 512 * MEGABYTE;
const NTV2_RECORD = 16;
const NTV2_HEADER = 11 * NTV2_RECORD;
const GTX_HEADER = 40;

/** Values at evenly spaced longitudes and latitudes, in degrees. A step is negative where the file runs west or south. */
interface Lattice {
  longitude: number;
  latitude: number;
  longitudeStep: number;
  latitudeStep: number;
  columns: number;
  rows: number;
  valueAt(node: number, band: number): number;
}

export interface DatumGrid {
  /** The semi-major axes of the ellipsoids that it shifts from and to. */
  axes: [number, number];
  /** Degrees east and north. NaN outside the grid. */
  shiftAt(longitude: number, latitude: number): [number, number];
}

/** The geoid's height above the ellipsoid, in metres. NaN outside the grid. */
export type Geoid = (longitude: number, latitude: number) => number;

export interface Grids {
  datum?: DatumGrid;
  geoid?: Geoid;
}

export function readGridFile(job: Job, files: FileSystem, path: string): Promise<BlobRef> {
  return withFile(job, files, path, async (source) => {
    if (source.size > MAX_GRID_BYTES) throw tooLarge();
    return putBlob(job.store, await readRange(source, 0, source.size));
  });
}

function tooLarge(): InputError {
  return new InputError(`the grid takes over ${MAX_GRID_BYTES / MEGABYTE} MB, which is the limit`);
}

/** Bilinear. NaN outside the lattice. */
function sample(lattice: Lattice, longitude: number, latitude: number, band: number): number {
  const { columns, rows, longitudeStep, valueAt } = lattice;
  const along = Math.sign(longitudeStep) * (longitude - lattice.longitude);
  const u = (along - 360 * Math.floor(along / 360)) / Math.abs(longitudeStep);
  const v = (latitude - lattice.latitude) / lattice.latitudeStep;
  const isGlobal = Math.abs(columns * longitudeStep) >= 360 - 1e-6;
  if (!(v >= 0 && v <= rows - 1 && (u <= columns - 1 || isGlobal))) return Number.NaN;
  const [column, row] = [Math.min(Math.floor(u), columns - (isGlobal ? 1 : 2)), Math.min(Math.floor(v), rows - 2)];
  const across = (first: number): number =>
    valueAt(first + column, band) * (column + 1 - u) + valueAt(first + ((column + 1) % columns), band) * (u - column);
  return across(row * columns) * (row + 1 - v) + across((row + 1) * columns) * (v - row);
}

function checked(lattice: Lattice): Lattice {
  const { longitude, latitude, longitudeStep, latitudeStep, columns, rows } = lattice;
  const isStep = (step: number): boolean => Math.abs(step) > 1e-7 && Math.abs(step) <= 90;
  const isOnEarth = Math.abs(longitude) <= 720 && Math.abs(latitude) <= 91;
  if (columns >= 2 && rows >= 2 && isOnEarth && isStep(longitudeStep) && isStep(latitudeStep)) return lattice;
  throw new InputError(
    'the grid is not one of longitudes and latitudes; a datum takes NTv2, and a geoid GTX or GeoTIFF',
  );
}

export function parseDatumGrid(bytes: Uint8Array): DatumGrid {
  if (!hasSignature(bytes, 'NUM_OREC') || bytes.length < NTV2_HEADER || !hasSignature(bytes, 'SECONDS', 56))
    throw new InputError("a datum's grid must be an NTv2 file (.gsb), in seconds of arc");
  const view = dataViewOf(bytes);
  const isLittle = view.getInt32(8, true) === 11;
  const number = (header: number, record: number): number =>
    view.getFloat64(header + NTV2_RECORD * record + 8, isLittle);
  const lattices: Lattice[] = [];
  for (let at = NTV2_HEADER, left = view.getInt32(40, isLittle); left > 0; left--) {
    const start = at + NTV2_HEADER;
    if (start > bytes.length) throw cutShort('it ends before its last subgrid');
    // NTv2 counts longitudes westward.
    const [south, north, east, west, rise, run] = [4, 5, 6, 7, 8, 9].map((record) => number(at, record) / 3600);
    const [columns, rows] = [Math.round((west - east) / run) + 1, Math.round((north - south) / rise) + 1];
    const valueAt = (node: number, band: number): number =>
      view.getFloat32(start + NTV2_RECORD * node + 4 * band, isLittle) / 3600;
    lattices.push(
      checked({ longitude: -east, latitude: south, longitudeStep: -run, latitudeStep: rise, columns, rows, valueAt }),
    );
    at = start + NTV2_RECORD * columns * rows;
    if (at > bytes.length) throw cutShort('it ends inside a subgrid');
  }
  lattices.sort((a, b) => a.latitudeStep - b.latitudeStep);
  return {
    axes: [number(0, 7), number(0, 9)],
    shiftAt(longitude, latitude) {
      for (const lattice of lattices) {
        const north = sample(lattice, longitude, latitude, 0);
        if (!Number.isNaN(north)) return [-sample(lattice, longitude, latitude, 1), north];
      }
      return [Number.NaN, Number.NaN];
    },
  };
}

export async function parseGeoid(bytes: Uint8Array): Promise<Geoid> {
  const isTiff = ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].some((signature) => hasSignature(bytes, signature));
  const lattice = isTiff ? await latticeOfTiff(bytes) : latticeOfGtx(bytes);
  return (longitude, latitude) => sample(lattice, longitude, latitude, 0);
}

/** Files mark a gap with -88.8888, or with a number far beyond the hundred metres or so that a geoid reaches. */
function geoidHeight(value: number): number {
  return Math.abs(value) < 200 && value !== Math.fround(-88.8888) ? value : Number.NaN;
}

function latticeOfGtx(bytes: Uint8Array): Lattice {
  if (bytes.length < GTX_HEADER) throw cutShort("it ends inside the geoid's header");
  const view = dataViewOf(bytes);
  const [latitude, longitude, latitudeStep, longitudeStep] = [0, 8, 16, 24].map((at) => view.getFloat64(at));
  const [rows, columns] = [view.getInt32(32), view.getInt32(36)];
  const valueAt = (node: number): number => geoidHeight(view.getFloat32(GTX_HEADER + 4 * node));
  const lattice = checked({ longitude, latitude, longitudeStep, latitudeStep, columns, rows, valueAt });
  if (GTX_HEADER + 4 * rows * columns > bytes.length) throw cutShort('it ends inside the geoid');
  return lattice;
}

async function latticeOfTiff(bytes: Uint8Array): Promise<Lattice> {
  const { fromArrayBuffer } = await import('geotiff');
  try {
    const image = await (await fromArrayBuffer(bytes.slice().buffer)).getImage();
    const [columns, rows] = [image.getWidth(), image.getHeight()];
    if (4 * columns * rows > MAX_GRID_BYTES) throw tooLarge();
    if (image.getSamplesPerPixel() !== 1 || image.getSampleFormat() !== 3)
      throw new InputError("a geoid's GeoTIFF must have one band, of floating-point heights");
    const [[west, north], [longitudeStep, latitudeStep]] = [image.getOrigin(), image.getResolution()];
    // Raster type 2 ties a pixel's centre to the map, and the usual type its corner.
    const inset = image.getGeoKeys()?.GTRasterTypeGeoKey === 2 ? 0 : 0.5;
    const [longitude, latitude] = [west + inset * longitudeStep, north + inset * latitudeStep];
    const values = await image.readRasters({ interleave: true });
    const valueAt = (node: number): number => geoidHeight(values[node]);
    return checked({ longitude, latitude, longitudeStep, latitudeStep, columns, rows, valueAt });
  } catch (error) {
    throw error instanceof InputError ? error : new InputError("the geoid's file is not a sound GeoTIFF");
  }
}
