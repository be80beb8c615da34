import type { FileTask } from '../declaration.ts';

export const READ_PRJ: FileTask<null, string> = {
  name: 'read-prj',
  load: async () => (await import('../../formats/cameras/project-files.ts')).readNote,
};
