import type { ReactElement } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { surfaceAttributesOf } from '../../../compute/geometry/surface-attributes.ts';
import { replaceLayer } from '../../document/rerun.ts';
import { runJob } from '../../jobs/jobs.ts';
import type { Feature } from '../../panels/feature.ts';
import { PathField } from '../../widgets/path-field.tsx';

/** For a mesh from a file that has texture coordinates, and a material with no picture. */
function TextureFolder({ layer }: { layer: Layer }): ReactElement | undefined {
  const { made, name, data, colorBy } = layer;
  if (made.type !== 'file' || data.kind !== 'mesh' || !surfaceAttributesOf(data).uv) return undefined;
  if (data.materials?.every(({ textures }) => textures.color)) return undefined;
  const readAgain = (textureFolder: string): void =>
    void runJob({
      title: `Find the textures of ${name}`,
      request: { kind: 'import', path: made.path, textureFolder },
      use: ([read]) => replaceLayer(layer, { data: read.data, colorBy, made }),
    });
  return (
    <PathField
      label="Texture folder"
      help="Reads the model again, with the textures that are in this folder."
      kind="folder"
      path=""
      onChange={readAgain}
    />
  );
}

export const feature: Feature = { LayerSection: TextureFolder };
