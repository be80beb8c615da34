import { aboutFile, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import type { ReportContent } from '../../display/report/report-page.ts';
import type { Outputs } from '../../formats/io/files.ts';
import { extensionOf } from '../../formats/io/paths.ts';

export function checkReportPath(path: string): void {
  if (!/^html?$/.test(extensionOf(path))) throw new UsageError(`${path}: a report is written as .html`);
}

export async function writeReport(job: Job, content: ReportContent, outputs: Outputs, path: string): Promise<void> {
  const { renderReport } = await import('../../display/report/report-page.ts');
  const page = await renderReport(job, content);
  await aboutFile(path, async () => (await outputs.create(path)).append(page));
}
