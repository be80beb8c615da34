import { defineParameter } from '../define-tool.ts';

export const CREASE = defineParameter({
  name: 'crease',
  label: 'Crease angle',
  help: 'An edge that bends by more than so many degrees stays sharp. 180 keeps none.',
  type: 'number',
  placeholder: 'DEGREES',
  min: 1,
  max: 180,
  default: 40,
});
