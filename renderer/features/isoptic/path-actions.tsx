import type { ReactElement } from 'react';
import { secondsToPlay, verticalField } from '../../../compute/formats/camera-paths/playback.ts';
import type { CameraData } from '../../../compute/geometry/camera.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { scale } from '../../../compute/geometry/vector.ts';
import { cameraPath } from '../../../compute/tools/camera-path/declaration.ts';
import { coverage } from '../../../compute/tools/coverage/declaration.ts';
import { useDocument } from '../../document/document.ts';
import { startTool } from '../../document/tool-actions.ts';
import { playPath } from '../../viewport/path-player.ts';
import { FitResult } from './fit-result.ts';

function play(title: string, { cameras, lenses }: CameraData, isClosed: boolean): void {
  const poses = [...cameras, ...(isClosed ? [cameras[0]] : [])].map(({ centre, rotation, lens }) => ({
    eye: centre,
    forward: rotation[2],
    up: scale(rotation[1], -1),
    fieldOfView: (verticalField(lenses[lens]) * 180) / Math.PI,
  }));
  playPath({ title, poses, seconds: secondsToPlay(poses.length) });
}

export function PathResult({ result }: { result: Layer }): ReactElement {
  return (
    <>
      <FitResult result={result} />
      <PathActions layer={result} />
    </>
  );
}

export function PathActions({ layer }: { layer: Layer }): ReactElement | undefined {
  const { layers } = useDocument();
  const { name, data, made } = layer;
  if (data.kind !== 'cameras' || made.type !== 'tool' || made.tool !== cameraPath.name) return undefined;
  const object = layers.find(({ id }) => id === made.inputs.mesh);
  const isRing = made.parameters.path === 'orbit' && [made.parameters.elevation].flat().length === 1;
  return (
    <div className="button-row">
      <button type="button" onClick={() => play(name, data, isRing)}>
        Play path
      </button>
      <button
        type="button"
        title="Colours the object by the views that see it. The Coverage tool also takes obstacles."
        disabled={!object}
        onClick={() => object && void startTool(coverage, [object, layer], {})}
      >
        Show coverage
      </button>
    </div>
  );
}
