import { printable } from '../../../core/errors.ts';
import { factText, labelOf, type ReportUnits } from '../../../display/fact-text.ts';
import { type SystemSummary, systemInWords } from '../../../geometry/coordinate-system.ts';
import type { Units } from '../../../geometry/frame.ts';
import type { FactValue } from '../../../geometry/report.ts';
import { peakMemoryMb } from '../peak-memory.ts';
import type { Summary } from '../write-result.ts';
import { say } from './supervisor.ts';

export async function printSummary(
  summary: Summary,
  units: ReportUnits,
  warnings: string[],
  asJson: boolean | undefined,
): Promise<void> {
  for (const warning of warnings) await say(`warning: ${printable(warning)}\n`);
  if (asJson) {
    printJson({ ...summary, peakMemoryMb: peakMemoryMb(), warnings });
    return;
  }
  // The bounds are those that were written, perhaps in other units than the figures were measured in.
  const isConverted = summary.units !== undefined && summary.units !== units.frame.units;
  const written = isConverted ? { ...units, frame: { ...units.frame, units: summary.units as Units } } : units;
  const rows = Object.entries(summary).flatMap(([name, value]) => {
    if (name === 'crs' && value && typeof value === 'object' && 'name' in value)
      return [['Coordinate system', printable(systemInWords(value as SystemSummary))]];
    const isShown = typeof value !== 'object' || (Array.isArray(value) && value.length > 0);
    return isShown
      ? [
          [
            labelOf(name),
            printable(factText(name, value as FactValue, ['min', 'max', 'size'].includes(name) ? written : units)),
          ],
        ]
      : [];
  });
  const width = Math.max(...rows.map(([label]) => label.length));
  process.stdout.write(rows.map(([label, text]) => `${label.padEnd(width)}  ${text}\n`).join(''));
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}
