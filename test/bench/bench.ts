// npm run bench [-- --quick] [-- --only TEXT]: each tool's GPU path beside its CPU path.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { grouped } from '../../compute/core/wording.ts';
import { createScratchFolder, removeFolder } from '../../compute/hosts/node/folders.ts';
import { DRAGON_CREDIT, generateFile } from '../../scripts/inputs.ts';
import { type BenchCase, CASES, INPUTS } from './cases.ts';
import { type Measurement, measure, TIMED_RUNS } from './measure.ts';

interface Row {
  bench: BenchCase;
  cpu: Measurement;
  /** Absent where there is no adapter. */
  gpu?: Measurement;
}

const { values: options } = parseArgs({
  options: { quick: { type: 'boolean' }, only: { type: 'string' }, child: { type: 'string' } },
});

function measureInChild(bench: BenchCase, backend: 'gpu' | 'cpu', folder: string): Measurement | undefined {
  const args = ['--expose-gc', process.argv[1], '--child', JSON.stringify([bench, backend, folder])];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (status === 0) return JSON.parse(stdout);
  if (stderr.includes('no WebGPU adapter')) return undefined;
  throw new Error(`${bench.title} failed on the ${backend}:\n${stderr}`);
}

function table(rows: Row[]): string {
  const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`;
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const heads = [
    'Case',
    'GPU path',
    'CPU path',
    'CPU / GPU',
    'Peak MB: GPU, CPU',
    'Read, write',
    'Result',
    'Paths differ by',
  ];
  const lines = rows.map(({ bench, gpu, cpu }) =>
    line([
      bench.title,
      gpu ? seconds(gpu.medianMs) : 'no adapter',
      seconds(cpu.medianMs),
      gpu ? (cpu.medianMs / gpu.medianMs).toFixed(2) : '',
      `${gpu?.peakMemoryMb ?? '-'}, ${cpu.peakMemoryMb}`,
      `${seconds(cpu.readMs)}, ${seconds(cpu.writeMs)}`,
      `${grouped(cpu.result)} ${bench.result}`,
      gpu ? grouped(Math.abs(gpu.result - cpu.result)) : '',
    ]),
  );
  return [line(heads), line(heads.map(() => '---')), ...lines].join('\n');
}

async function runCases(cases: BenchCase[]): Promise<Row[]> {
  const folder = createScratchFolder();
  try {
    for (const file of new Set(cases.flatMap(({ inputs }) => Object.values(inputs)))) {
      console.error(`Generating ${file}`);
      await generateFile(join(folder, file), INPUTS[file]);
    }
    return cases.map((bench) => {
      console.error(bench.title);
      return {
        bench,
        gpu: measureInChild(bench, 'gpu', folder),
        cpu: measureInChild(bench, 'cpu', folder) as Measurement,
      };
    });
  } finally {
    removeFolder(folder);
  }
}

if (options.child) {
  const measurement = await measure(...(JSON.parse(options.child) as Parameters<typeof measure>));
  process.stdout.write(JSON.stringify(measurement), () => process.exit());
} else {
  const rows = await runCases(
    CASES.filter(({ title, isQuick }) => (isQuick || !options.quick) && title.includes(options.only ?? '')),
  );
  const machine = `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`;
  console.log(
    `\nMachine: ${machine}\nAdapter: ${rows[0]?.gpu?.adapter ?? 'none'}\nMedian of ${TIMED_RUNS} runs after a warm-up. ${DRAGON_CREDIT}\n\n${table(rows)}`,
  );
  mkdirSync('out', { recursive: true });
  writeFileSync(join('out', 'bench.json'), JSON.stringify({ machine, rows }, null, 2));
}
