import { describe, expect, test } from 'vitest';
import { MEGABYTE } from '../../compute/core/scalars.ts';
import { openProject } from '../../compute/formats/project/open-project.ts';
import { readModel } from '../../compute/formats/read-model.ts';
import { tryCase } from '../fuzz/cases.ts';
import { unzipped, zipped } from '../fuzz/containers.ts';
import { MemoryFiles, MemoryJob } from '../fuzz/memory.ts';
import { CLAIMS, endlessGzip } from '../fuzz/oversized.ts';
import { PARSERS } from '../fuzz/parsers.ts';
import { nifti, nrrd } from '../support/volumes.ts';

const parserNamed = (name) => PARSERS.find((parser) => parser.name === name);

// `tryCase` throws if the parser allocates 200 MB.
test.each(PARSERS)('a $name file that claims far more than it holds is refused', async (parser) => {
  const samples = await parser.samples();
  for (const [index, [ending, change]] of (CLAIMS[parser.name] ?? []).entries()) {
    let tried = 0;
    for (const files of samples) {
      const path = Object.keys(files).find((name) => name.endsWith(ending));
      const changed = path && (await change(Buffer.from(files[path])));
      if (!changed || Buffer.compare(changed, files[path]) === 0) continue;
      expect.soft(await tryCase(parser, { ...files, [path]: changed }), `claim ${index}`).toBeTypeOf('string');
      // An archive takes a while to make.
      if (++tried === 1 && /mwproj|3mf/.test(ending)) break;
    }
    expect(tried, `claim ${index}`).toBeGreaterThan(0);
  }
  expect(CLAIMS).toHaveProperty([parser.name]);
});

describe('a volume with 16 GB of gzip data', () => {
  const SAMPLES = new Uint8Array(8).fill(1);
  const header = (sizes) => nrrd(['type: uchar', 'dimension: 3', `sizes: ${sizes}`, 'encoding: gzip']);

  /** Gives the outcome, and checks that the file was hardly read. */
  async function opened(path, bytes) {
    let bytesRead = 0;
    const files = new MemoryFiles({ [path]: bytes });
    const open = async (name) => {
      const file = await files.open(name);
      const read = (offset, into) => {
        bytesRead += into.length;
        return file.read(offset, into);
      };
      return { ...file, read };
    };
    const outcome = await readModel(new MemoryJob(), { open, list: (name) => files.list(name) }, path).then(
      ({ data }) => data.voxelCount,
      ({ message }) => message,
    );
    // A NRRD header is looked for in the first 8 MB.
    expect(bytesRead).toBeLessThan((path.endsWith('nrrd') ? 9 : 1) * MEGABYTE);
    return outcome;
  }

  test('is read only as far as its header says', async () => {
    expect(await opened('/a.nrrd', Buffer.concat([header('2 2 2'), endlessGzip(SAMPLES)]))).toBe(8);
    expect(await opened('/a.nii.gz', endlessGzip(nifti([2, 2, 2], SAMPLES, [])))).toBe(8);
  });

  test('is refused if its header says more still', async () => {
    expect(await opened('/a.nrrd', Buffer.concat([header('4096 4096 4096'), endlessGzip(SAMPLES)]))).toMatch(
      /promises/,
    );
    expect(await opened('/a.nii.gz', endlessGzip(nifti([4096, 4096, 4096], SAMPLES, [])))).toMatch(/promises/);
  });
});

test('a project whose arrays expand too far is refused before any is copied', async () => {
  const [sample] = await parserNamed('project').samples();
  const manifest = JSON.parse(Buffer.from((await unzipped(Object.values(sample)[0]))['manifest.json']).toString());
  const [{ data }] = manifest.layers;
  Object.assign(data, { triangleCount: 2 * MEGABYTE, indices: { blob: 'zeros', bytes: 24 * MEGABYTE } });
  const parts = { 'manifest.json': Buffer.from(JSON.stringify(manifest)), 'blobs/zeros': Buffer.alloc(24 * MEGABYTE) };
  const job = new MemoryJob();
  await expect(openProject(job, new MemoryFiles({ '/a': zipped(parts) }), '/a')).rejects.toThrow('more than 250 times');
  expect(job.store.bytesWritten).toBe(0);
});

test.each([
  ['glTF', 'm.gltf', (deep) => `{"asset":{"version":"2.0"},"extras":${deep('[', ']')}}`],
  ['OpenSfM', 'reconstruction.json', (deep) => `[{"cameras":{"a":${deep('[', ']')}}}]`],
  ['curve JSON', 'm.json', (deep) => `{"format":"meshwright-curves","nodes":${deep('[', ']')}}`],
  [
    'Metashape XML',
    'm.xml',
    (deep) => `<document><chunk><cameras>${deep('<group>', '</group>')}</cameras></chunk></document>`,
  ],
  ['recipe', 'm.json', (deep) => `{"steps":${deep('[', ']')}}`],
  ['project', 'm.mwproj', (deep) => `{"format":"meshwright-project","version":1,"layers":${deep('[', ']')}}`],
])('%s nested 50,000 deep is refused in one clear line', async (name, file, textOf) => {
  const text = Buffer.from(textOf((open, close) => open.repeat(50_000) + close.repeat(50_000)));
  const bytes = name === 'project' ? zipped({ 'manifest.json': text }) : text;
  const parsed = parserNamed(name).parse(new MemoryJob(), new MemoryFiles({ [`/${file}`]: bytes }), `/${file}`);
  await expect(parsed).rejects.toThrow(/^(?!.*call stack).{1,300}$/);
});
