import { printable } from '../../../core/errors.ts';
import { factText, labelOf } from '../../../display/fact-text.ts';
import { type SystemSummary, systemInWords } from '../../../geometry/coordinate-system.ts';
import type { FactValue } from '../../../geometry/report.ts';
import { peakMemoryMb } from '../peak-memory.ts';
import type { Summary } from '../write-result.ts';
import { say } from './supervisor.ts';

export async function printSummary(summary: Summary, warnings: string[], asJson: boolean | undefined): Promise<void> {
  for (const warning of warnings) await say(`warning: ${printable(warning)}\n`);
  if (asJson) {
    printJson({ ...summary, peakMemoryMb: peakMemoryMb(), warnings });
    return;
  }
  const rows = Object.entries(summary).flatMap(([name, value]) => {
    if (name === 'crs' && value && typeof value === 'object' && 'name' in value)
      return [['Coordinate system', printable(systemInWords(value as SystemSummary))]];
    const isShown = typeof value !== 'object' || (Array.isArray(value) && value.length > 0);
    return isShown ? [[labelOf(name), printable(factText(name, value as FactValue))]] : [];
  });
  const width = Math.max(...rows.map(([label]) => label.length));
  process.stdout.write(rows.map(([label, text]) => `${label.padEnd(width)}  ${text}\n`).join(''));
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}
