import { defineParameter } from '../define-tool.ts';

export const TEXTURE_SIZE = defineParameter({
  name: 'textureSize',
  label: 'Texture size',
  help: 'The side of the square textures, in pixels. The default is 1024, 2048 or 4096, as the detail needs.',
  type: 'integer',
  placeholder: 'N',
  min: 16,
  max: 16_384,
});
