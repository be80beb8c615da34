import { defineInput } from './define-tool.ts';

export const occluderInput = defineInput({
  name: 'occluder',
  kinds: ['mesh'],
  label: 'Occluder',
  help: 'A mesh of the scene. It alone decides what is hidden, in place of the surface of the input itself.',
  isOptional: true,
});
