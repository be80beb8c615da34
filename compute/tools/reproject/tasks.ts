import { readCompanion } from '../../formats/cameras/project-files.ts';
import type { FileTask } from '../../formats/io/file-task.ts';

export const READ_PRJ: FileTask<null, string> = {
  name: 'read-prj',
  load: async () => readCompanion,
};
