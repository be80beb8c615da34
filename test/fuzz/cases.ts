import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { mix32, seededRandom } from '../../compute/core/random.ts';
import { MEGABYTE } from '../../compute/core/scalars.ts';
import type { LayerData } from '../../compute/geometry/layer.ts';
import { type Container, containerOf } from './containers.ts';
import { type Files, MemoryFiles, MemoryJob } from './memory.ts';
import { mutate, pick } from './mutate.ts';
import type { Parser } from './parsers.ts';
import { checkRefusal, checkSound } from './soundness.ts';

/** No file of a few kilobytes may make a parser allocate more. */
const MAX_ALLOCATED_BYTES = 200 * MEGABYTE;

/** Gives the numbered case of a seed, always the same one. */
export type CaseMaker = (seed: number, index: number) => Files;

export async function caseMakerOf(parser: Parser): Promise<CaseMaker> {
  const { changes = (name) => !/\.(png|jpg)$/.test(name) } = parser;
  const samples = await parser.samples();
  if (samples.length === 0) throw new Error(`${parser.name} has no writer, so it needs a file in hand-made.ts`);
  const containers = new Map<Uint8Array, Container | undefined>();
  for (const files of samples) {
    const refusal = await tryCase(parser, files);
    if (refusal) throw new Error(`${parser.name} refuses a valid file: ${refusal}`);
    for (const bytes of Object.values(files)) containers.set(bytes, await containerOf(bytes));
  }
  return (seed, index) => {
    const random = seededRandom(mix32(seed) + index);
    const withOneChanged = (files: Files, change: (bytes: Uint8Array) => Uint8Array): Files => {
      const name = pick(random, Object.keys(files).filter(changes));
      return { ...files, [name]: change(files[name]) };
    };
    return withOneChanged(pick(random, samples), (bytes) => {
      const container = containers.get(bytes);
      if (!container || random() < 0.3) return mutate(bytes, random);
      return container.pack(withOneChanged(container.parts, (part) => mutate(part, random)));
    });
  };
}

/** Gives the message if the files are refused, and nothing if they are read. Throws at anything else. */
export async function tryCase(parser: Parser, files: Files): Promise<string | undefined> {
  const before = process.memoryUsage().arrayBuffers;
  let allocated = 0;
  const measure = (): void => {
    allocated = Math.max(allocated, process.memoryUsage().arrayBuffers - before);
  };
  const [job, system] = [new MemoryJob(), new MemoryFiles(files, measure)];
  let models: LayerData[] = [];
  let refusal: string | undefined;
  try {
    models = await parser.parse(job, system, Object.keys(files)[0]);
  } catch (error) {
    checkRefusal(error);
    refusal = (error as Error).message;
  }
  measure();
  if (allocated > MAX_ALLOCATED_BYTES) throw new Error(`allocated ${Math.round(allocated / MEGABYTE)} MB`);
  if (system.openCount !== 0) throw new Error('left a file open');
  for (const data of models) await checkSound(job.store, data);
  return refusal;
}

/** Gives the folder. */
export function saveCase(parser: Parser, seed: number, index: number, files: Files, fault: string): string {
  const folder = join('test-results', 'fuzz', `${parser.name.replaceAll(' ', '-')}-${seed}-${index}`);
  mkdirSync(folder, { recursive: true });
  for (const [path, bytes] of Object.entries(files)) writeFileSync(join(folder, basename(path)), bytes);
  writeFileSync(`${folder}.txt`, `${fault}\n`);
  return folder;
}
