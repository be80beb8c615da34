// What every tool in the registry must do, for each kind of layer that it takes.
import { describe, expect, test } from 'vitest';
import { blobsIn } from '../../compute/core/store.ts';
import { attributesOf, boundsOf, sizeInWords } from '../../compute/geometry/layer.ts';
import { TOOLS } from '../../compute/tools/registry.ts';
import { runTool, type ToolResult } from '../../compute/tools/run-tool.ts';
import { tasksInPlace } from '../../compute/tools/tasks.ts';
import { MemoryJob } from '../fuzz/memory.ts';
import { FRAMES } from '../fuzz/models.ts';
import { checkRefusal, checkSound } from '../fuzz/soundness.ts';
import { DEGENERATE, inputsOf, PHOTOS, settingsOf, typicalInput } from '../fuzz/tool-cases.ts';
import { GPUS } from '../support/backends.ts';
import { isOfWork, powerOf, powerOfAttribute } from '../support/figures.ts';

/** The GPU collapses many edges at once, and the CPU one at a time. */
const DIFFERS_BY_BACK_END = ['decimate'];

/** Coverage from a thousand samples differs by a few in a hundred at survey coordinates. */
const TOLERANCES = { coverage: 0.04 };

const CASES = TOOLS.flatMap((tool) =>
  tool.inputs[0].kinds.flatMap((kind) =>
    settingsOf(tool, kind, FRAMES.plain).map((_, variant) => ({ tool, name: tool.name, kind, variant })),
  ),
);

/** Runs the tool, and checks that its inputs are untouched and its result is sound, whatever happens. */
async function run({ tool, kind, variant }, make, frame, gpu) {
  const job = new MemoryJob();
  const inputs = await inputsOf(job, tool, await make(job), frame);
  const contents = () => [
    JSON.stringify(inputs),
    ...blobsIn(inputs).map(({ blob }) => Buffer.from(job.store.contentOf(blob)).toString('latin1')),
  ];
  const before = contents();
  try {
    const result = await runTool(job, tool, inputs, settingsOf(tool, kind, frame)[variant], gpu, {
      runTask: tasksInPlace(job, PHOTOS),
    });
    for (const { data } of [result, ...(result.extras ?? [])]) await checkSound(job.store, data);
    const isNotFinite = ([, fact]) =>
      [fact].flat().some((value) => typeof value === 'number' && !Number.isFinite(value));
    expect(Object.entries(result.report.facts).filter(isNotFinite)).toEqual([]);
    return result;
  } finally {
    expect(contents()).toEqual(before);
  }
}

/** What differs between a result in `frame` and the plain one, by more than `tolerance`. */
function differences(tool, plain, other, frame, tolerance = 1e-3) {
  const isNear = (a, b) => Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(a));
  const scales = (power) => (a, b) => isNear(a, b / frame.size ** power);
  const found: string[] = [];
  const compare = (what, a, b, agree) => agree(a, b) || found.push(`${what}: ${a} and ${b}`);
  compare('size', sizeInWords(plain.data), sizeInWords(other.data), Object.is);
  // A straightened scan has coordinates of its own.
  const shifts = tool.name === 'straighten' ? [0, 0, 0] : frame.shift;
  for (const end of ['min', 'max'])
    for (const [axis, shift] of shifts.entries())
      compare(end, boundsOf(plain.data)[end][axis], (boundsOf(other.data)[end][axis] - shift) / frame.size, isNear);
  // A raster's heights are among its bounds, and Drape keeps those that it replaces as plain values.
  for (const [index, { name, range }] of attributesOf(plain.data).entries())
    for (const end of name === 'height' || tool.name === 'drape' ? [] : [0, 1])
      compare(name, range[end], attributesOf(other.data)[index].range[end], scales(powerOfAttribute(name)));
  for (const [name, fact] of Object.entries(plain.report.facts))
    if (typeof fact === 'number' && !isOfWork(name))
      compare(name, fact, other.report.facts[name], scales(powerOf(tool, name)));
  return found;
}

describe.each(CASES)('$name on $kind ($variant)', (subject) => {
  const { tool, kind } = subject;
  const devices = tool.isCpuOnly ? [undefined] : [undefined, GPUS[0].gpu];
  const inFrame = (frame, gpu) => run(subject, (job) => typicalInput(job, kind, frame, tool.name), frame, gpu);

  test('gives the same result on both back ends, moved and scaled with its input', async () => {
    let plain: ToolResult;
    const found: string[] = [];
    for (const gpu of devices) {
      const isReference = !gpu || DIFFERS_BY_BACK_END.includes(tool.name);
      if (isReference) plain = await inFrame(FRAMES.plain, gpu);
      for (const [name, frame] of Object.entries(FRAMES)) {
        if (isReference && frame === FRAMES.plain) continue;
        const lines = await inFrame(frame, gpu).then(
          (result) => differences(tool, plain, result, frame, TOLERANCES[tool.name]),
          (error) => [error],
        );
        found.push(...lines.map((line) => `${name} on the ${gpu ? 'GPU' : 'CPU'}, ${line}`));
      }
    }
    expect(found).toEqual([]);
  });

  test('gives a sound result or one clear line for degenerate input', async () => {
    const found: string[] = [];
    for (const gpu of devices) {
      for (const [name, make] of Object.entries(DEGENERATE[kind])) {
        await run(subject, make, FRAMES.plain, gpu)
          .catch(checkRefusal)
          .catch((error) => found.push(`${name} on the ${gpu ? 'GPU' : 'CPU'}: ${error}`));
      }
    }
    expect(found).toEqual([]);
  });
});
