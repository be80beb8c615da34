import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { asNumbers, bytesOf } from '../../core/scalars.ts';
import { listed } from '../../core/wording.ts';
import { COLOR, type Column, NORMAL, UV } from '../../geometry/attribute.ts';
import { buildMesh, type RawMesh } from '../../geometry/build-mesh.ts';
import { buildCloudFromColumns } from '../../geometry/cloud/from-columns.ts';
import { completeNormals } from '../../geometry/complete-normals.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { type CornerAttribute, splitSeams } from '../../geometry/split-seams.ts';
import type { Place } from '../format.ts';
import { type ByteSource, readRange } from '../io/files.ts';
import { looksLikeText, SIGNATURE_BYTES } from '../signatures.ts';
import { LineScanner } from '../text/line-scanner.ts';
import { assignMaterials, mappedUvs } from './assign-materials.ts';
import { ObjParser } from './parser.ts';

/** The shade, out of 1, of vertices without a colour in a file where others have one. */
const UNCOLORED = 0.8;

/** A mesh, or a cloud if the file has vertices and no faces. */
export async function readObj(job: Job, source: ByteSource, place: Place): Promise<LayerData> {
  if (!looksLikeText(await readRange(source, 0, Math.min(SIGNATURE_BYTES, source.size - 1)))) {
    throw new InputError('not an OBJ file: it is not text');
  }
  const scanner = new LineScanner(source);
  scanner.joinsLines = true;
  const parser = new ObjParser(scanner);
  while (await scanner.nextBlock()) {
    await job.advance('Reading', scanner.fraction);
    parser.parseBlock();
  }
  parser.finish();
  if (parser.points.count === 0) throw new InputError('not an OBJ model: it has no "v" lines');
  if (parser.unread.size > 0) job.warn(`the file's ${listed([...parser.unread], 'and')} are not read`);

  const points = parser.points.toArray();
  const colors = vertexColors(job, parser);
  const columns: Column[] = colors ? [colorColumn(colors)] : [];
  const { triangleCount } = parser.faces;
  if (triangleCount === 0) return cloudOf(job, parser, columns);

  const attributes = cornerAttributes(job, parser);
  const indices = parser.faces.triangulate(
    points,
    attributes.map(({ corners }) => corners),
  );
  const assigned = await assignMaterials(job, place, parser);
  const mapped = attributes.map((attribute) => (attribute.name === UV ? mappedUvs(attribute, assigned) : attribute));
  const mesh: RawMesh = splitSeams({ points, indices, columns }, mapped);
  const normals = mesh.columns?.find(({ name }) => name === NORMAL);
  if (normals) completeNormals(asNumbers('float32', normals.bytes) as Float32Array, mesh.points, indices);
  return buildMesh(job, { ...mesh, ...assigned });
}

function cloudOf(job: Job, { points, normals }: ObjParser, columns: Column[]): Promise<LayerData> {
  const values = normals.values.toArray().subarray(3);
  const fits = values.length === 3 * points.count;
  if (fits) columns.push({ name: NORMAL, type: 'float32', components: 3, bytes: bytesOf(values) });
  else if (values.length > 0) job.warn("the file's normals are not read: there is not one for each point");
  job.warn('the file has no faces, so it opens as a point cloud');
  return buildCloudFromColumns(job, points.toArray(), columns);
}

function cornerAttributes(job: Job, { uvs, normals, faces }: ObjParser): CornerAttribute[] {
  const channels = [
    { name: UV, components: 2, channel: uvs, words: 'texture coordinates' },
    { name: NORMAL, components: 3, channel: normals, words: 'normals' },
  ] as const;
  return channels.flatMap(({ name, components, channel, words }) => {
    if (channel.namesMissingValues) job.warn(`left out the ${words}: faces use some that the file does not have`);
    else if (!channel.corners.isEmpty) {
      return {
        name,
        components,
        values: channel.values.toArray(),
        corners: channel.corners.toArray(faces.triangleCount),
      };
    } else if (channel.values.count > 1) job.warn(`left out the ${words}: no face uses them`);
    return [];
  });
}

function vertexColors(job: Job, { colors, polypaint, points, partStarts }: ObjParser): Float32Array | undefined {
  if (colors.count > 0) return colors.toArray();
  if (!polypaint.isPresent) return undefined;
  const painted = polypaint.colors(points.count, new Set(partStarts));
  if (!painted) job.warn('left out the colours on the "#MRGB" lines: they are not eight hex digits for each vertex');
  return painted;
}

function colorColumn(colors: Float32Array): Column {
  const gain = colors.some((value) => value > 1.001) ? 1 : 255;
  const bytes = Uint8ClampedArray.from(colors, (value) => (Number.isNaN(value) ? 255 * UNCOLORED : value * gain));
  return { name: COLOR, type: 'uint8', components: 3, bytes: bytesOf(bytes) };
}
