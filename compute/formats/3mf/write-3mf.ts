import { TextReader, Uint8ArrayReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-native.js';
import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted } from '../../core/wording.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import type { Destination } from '../format.ts';
import { type ExportShape, loadExportShape } from '../io/mesh-export.ts';
import { stemOf } from '../io/paths.ts';
import { sharePositions } from '../io/shared-positions.ts';
import { vertexText } from '../text/write-text.ts';
import { escapeXml } from '../xml/xml-tags.ts';
import { RELATIONSHIPS, ROOT_MODEL } from './package.ts';
import { UNIT_NAMES } from './values.ts';
import { OBJECT_ID, type Properties, propertiesOf } from './write-properties.ts';

const XML = '<?xml version="1.0" encoding="UTF-8"?>\n';
const PACKAGING = 'http://schemas.openxmlformats.org/package/2006';
const MANUFACTURING = 'http://schemas.microsoft.com/3dmanufacturing';
const CONTENT_TYPES = {
  rels: 'application/vnd.openxmlformats-package.relationships+xml',
  model: 'application/vnd.ms-package.3dmanufacturing-3dmodel+xml',
  png: 'image/png',
  jpg: 'image/jpeg',
};
/** Some programs cannot read zip64, so it is kept for models whose text could pass 4 GB. */
const MAX_ZIP32_ELEMENTS = 24_000_000;
const PIECE_LENGTH = 262_144;

export async function write3mf(job: Job, data: MeshData, destination: Destination): Promise<void> {
  const { sink, path, units = 'unknown' } = destination;
  if (units === 'unknown') job.warn('3MF must state its units, and the mesh has none; it is marked as millimetres');
  const mesh = await loadExportShape(job.store, data);
  const properties = await propertiesOf(job, data, mesh.indices, destination);

  const zip = new ZipWriter(new WritableStream<Uint8Array>({ write: (piece) => sink.append(piece) }), {
    zip64: data.triangleCount + data.vertexCount > MAX_ZIP32_ELEMENTS,
    useWebWorkers: false,
    extendedTimestamp: false,
  });
  const types = Object.entries(CONTENT_TYPES).map(
    ([extension, type]) => `<Default Extension="${extension}" ContentType="${type}"/>`,
  );
  await zip.add(
    '[Content_Types].xml',
    new TextReader(`${XML}<Types xmlns="${PACKAGING}/content-types">${types.join('')}</Types>`),
  );
  await zip.add(RELATIONSHIPS, relationships('3dmodel', [ROOT_MODEL]));
  const unit = UNIT_NAMES[units === 'unknown' ? 'mm' : units];
  const progress = { fraction: 0 };
  await zip.add(ROOT_MODEL, streamOf(job, modelLines(job, mesh, properties, stemOf(path), unit, progress), progress));
  const { images } = properties;
  const imagePaths = images.map((image) => image.path);
  if (images.length > 0) await zip.add('3D/_rels/3dmodel.model.rels', relationships('3dtexture', imagePaths));
  for (const image of images) await zip.add(image.path, new Uint8ArrayReader(image.bytes), { level: 0 });
  await zip.close();
}

function relationships(type: string, targets: string[]): TextReader {
  const links = targets.map(
    (target, index) => `<Relationship Id="rel${index}" Target="/${target}" Type="${MANUFACTURING}/2013/01/${type}"/>`,
  );
  return new TextReader(`${XML}<Relationships xmlns="${PACKAGING}/relationships">${links.join('')}</Relationships>`);
}

/** A slicer takes a mesh as closed only if it is closed by index, so each position is written once. */
function* modelLines(
  job: Job,
  { positions, indices, origin }: ExportShape,
  properties: Properties,
  name: string,
  unit: string,
  progress: { fraction: number },
): Generator<string> {
  yield `${XML}<model unit="${unit}" xml:lang="en-US" xmlns="${MANUFACTURING}/core/2015/02" xmlns:m="${MANUFACTURING}/material/2015/02">\n`;
  yield '<metadata name="Application">Meshwright</metadata>\n<resources>\n';
  yield* properties.resources();
  yield `<object id="${OBJECT_ID}" name="${escapeXml(name)}" type="model"${properties.ofObject}>\n<mesh>\n<vertices>\n`;
  const { vertices, places } = sharePositions(positions);
  for (const vertex of vertices) {
    progress.fraction = vertex / places.length / 2;
    const [x, y, z] = vertexText(positions, vertex, origin).split(' ');
    yield `<vertex x="${x}" y="${y}" z="${z}"/>\n`;
  }
  yield '</vertices>\n<triangles>\n';
  let collapsed = 0;
  for (let at = 0; at < indices.length; at += 3) {
    progress.fraction = 0.5 + at / indices.length / 2;
    const [a, b, c] = [places[indices[at]], places[indices[at + 1]], places[indices[at + 2]]];
    if (a === b || b === c || c === a) collapsed++;
    else yield `<triangle v1="${a}" v2="${b}" v3="${c}"${properties.ofTriangle(at / 3)}/>\n`;
  }
  if (3 * collapsed === indices.length) throw new InputError('3MF cannot hold a mesh whose triangles all have no area');
  if (collapsed > 0) job.warn(`left out ${counted(collapsed, 'triangle')} with a repeated corner, which 3MF forbids`);
  yield `</triangles>\n</mesh>\n</object>\n</resources>\n<build>\n<item objectid="${OBJECT_ID}"/>\n</build>\n</model>\n`;
}

function streamOf(job: Job, lines: Iterator<string>, progress: { fraction: number }): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller): Promise<void> {
      await job.advance('Writing', progress.fraction);
      let text = '';
      let line = lines.next();
      for (; !line.done; line = lines.next()) {
        text += line.value;
        if (text.length >= PIECE_LENGTH) break;
      }
      controller.enqueue(new TextEncoder().encode(text));
      if (line.done) controller.close();
    },
  });
}
