import { defineParameter } from '../define-tool.ts';

export const CELL = defineParameter({
  name: 'cell',
  label: 'Cell',
  help: 'The size of the cells that a cloud or a mesh is gridded in. By default it follows the spacing.',
  type: 'length',
  placeholder: 'S',
});
