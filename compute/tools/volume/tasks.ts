import type { Outline } from '../../formats/curves/outline.ts';
import type { FileTask } from '../../formats/io/file-task.ts';

export const READ_OUTLINE: FileTask<null, Outline> = {
  name: 'read-outline',
  load: async () => (await import('../../formats/curves/outline.ts')).readOutline,
};
