import type { Job } from '../../core/job.ts';
import type { Branch, CurveGraph } from '../../geometry/curve-graph.ts';
import type { ByteSink } from '../io/files.ts';
import { appendText } from '../text/write-text.ts';

const LINES_PER_WRITE = 4096;

export async function writeLines(job: Job, sink: ByteSink, lines: readonly string[]): Promise<void> {
  for (let first = 0; first < lines.length; first += LINES_PER_WRITE) {
    await appendText(sink, `${lines.slice(first, first + LINES_PER_WRITE).join('\n')}\n`);
    await job.advance('Writing', first / lines.length);
  }
}

export function nodesOf({ radii }: CurveGraph): number[] {
  return [...radii.keys()];
}

/** The nodes that are on no edge: each is the whole skeleton of a round part. */
export function loneNodes(graph: CurveGraph): number[] {
  const joined = new Set(graph.edges);
  return nodesOf(graph).filter((node) => !joined.has(node));
}

/** A branch's measures to seven digits, which is all that float32 nodes give. */
export function measuresOf(branch: Branch): Omit<Branch, 'nodes' | 'ownNodes'> {
  const short = (value: number): number => Number(value.toPrecision(7));
  return {
    type: branch.type,
    length: short(branch.length),
    meanRadius: short(branch.meanRadius),
    leastRadius: short(branch.leastRadius),
    tortuosity: branch.tortuosity && short(branch.tortuosity),
  };
}
