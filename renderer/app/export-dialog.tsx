import { type ReactElement, type SyntheticEvent, useState } from 'react';
import { rounded } from '../../compute/core/wording.ts';
import type { WriteOptions } from '../../compute/formats/format.ts';
import { extensionOf, fileNameOf } from '../../compute/formats/io/paths.ts';
import { outputFormat } from '../../compute/formats/write-model.ts';
import { isDeepColor } from '../../compute/geometry/attribute.ts';
import { type Bounds, sizeOf } from '../../compute/geometry/bounds.ts';
import { UNITS, type Units, UP_AXES } from '../../compute/geometry/frame.ts';
import { attributesOf, boundsOf, type Layer } from '../../compute/geometry/layer.ts';
import { texturesOf } from '../../compute/geometry/material.ts';
import { type Convention, motionBetween } from '../../compute/geometry/motion/conventions.ts';
import { movedBounds } from '../../compute/geometry/motion/similarity.ts';
import { Field, SelectField } from '../widgets/field.tsx';
import { openModally } from '../widgets/modal.ts';
import { askInDialog } from './app-state.ts';

const TEXTURE_SIZES = [8192, 4096, 2048, 1024, 512, 256].map((side) => [String(side), `${side} pixels`] as const);
const COLOR_DEPTHS: [string, string][] = [
  ['8', '8 bits'],
  ['16', 'As they are'],
];
const UNIT_OPTIONS = UNITS.map((units) => [units, units] as const);

type ExportOptions = Pick<WriteOptions, 'maxTextureSize' | 'compress' | 'colorBits'>;

interface ExportAnswer {
  options: ExportOptions;
  /** What the layer's coordinates mean, which the user may have to say. */
  sourceUnits: Units;
  convention: Convention;
}

interface ExportQuestion {
  path: string;
  layer: Layer;
  /** Undefined cancels the export. */
  answer: (answer?: ExportAnswer) => void;
}

/** The dialog starts from the options of the last export. */
let lastOptions: ExportOptions = {};

/** Whether the file would get 8-bit colours in place of the layer's deeper ones, unless the user asks otherwise. */
export function hasColorChoice({ data }: Layer, path: string): boolean {
  return extensionOf(path) === 'ply' && attributesOf(data).some(isDeepColor);
}

export async function askExportOptions(path: string, layer: Layer): Promise<ExportAnswer | undefined> {
  const given = await askInDialog<ExportAnswer>((answer) => <ExportForm path={path} layer={layer} answer={answer} />);
  lastOptions = { ...lastOptions, ...given?.options };
  return given;
}

function ExportForm({ path, layer, answer }: ExportQuestion): ReactElement {
  const { data } = layer;
  const { expects = layer, canCompress, units: fixedUnits } = outputFormat(data.kind, path);
  const [options, setOptions] = useState(lastOptions);
  const [sourceUnits, setSourceUnits] = useState(layer.units);
  const [convention, setConvention] = useState({ units: expects.units, up: expects.up });
  const motion = motionBetween({ units: sourceUnits, up: layer.up }, convention);
  const bounds = boundsOf(data) as Bounds;
  const size = sizeOf(motion ? movedBounds(motion, bounds) : bounds).map((side) => rounded(side, 5));
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    answer({ options: canCompress ? options : { colorBits: options.colorBits }, sourceUnits, convention });
  };
  return (
    <dialog ref={openModally} aria-label={`Export ${fileNameOf(path)}`} onClose={() => answer(undefined)}>
      <form className="form" onSubmit={submit}>
        <h2>Export {fileNameOf(path)}</h2>
        <SelectField
          label="The layer is in"
          help="While this is unknown, nothing is scaled."
          value={sourceUnits}
          options={UNIT_OPTIONS}
          onChange={setSourceUnits}
        />
        {!fixedUnits && (
          <SelectField
            label="Write in"
            help="Slicers expect millimetres."
            value={convention.units}
            options={UNIT_OPTIONS.slice(1)}
            onChange={(units) => setConvention({ ...convention, units })}
          />
        )}
        <SelectField
          label="Up axis"
          help={`It is now ${layer.up.toUpperCase()}. The layer is turned to suit.`}
          value={convention.up}
          options={UP_AXES.map((up) => [up, up.toUpperCase()] as const)}
          onChange={(up) => setConvention({ ...convention, up })}
        />
        <Field label="Final size">
          {(id) => (
            <output id={id}>
              {size.join(' × ')} {convention.units}
            </output>
          )}
        </Field>
        {hasColorChoice(layer, path) && (
          <SelectField
            label="Colours"
            help="Most programs show only 8-bit colours rightly."
            value={String(options.colorBits ?? 8)}
            options={COLOR_DEPTHS}
            onChange={(bits) => setOptions({ ...options, colorBits: bits === '16' ? 16 : 8 })}
          />
        )}
        {canCompress && (
          <GltfOptions
            hasTextures={data.kind === 'mesh' && texturesOf(data.materials).length > 0}
            options={options}
            onChange={setOptions}
          />
        )}
        <div className="button-row">
          <button type="button" onClick={() => answer(undefined)}>
            Cancel
          </button>
          <button type="submit" className="primary">
            Export
          </button>
        </div>
      </form>
    </dialog>
  );
}

interface GltfOptionsProps {
  hasTextures: boolean;
  options: ExportOptions;
  onChange: (options: ExportOptions) => void;
}

function GltfOptions({ hasTextures, options, onChange }: GltfOptionsProps): ReactElement {
  return (
    <>
      <SelectField
        label="Largest texture size"
        help={hasTextures ? 'Larger textures are shrunk to this many pixels a side.' : 'This mesh has no textures.'}
        value={String(options.maxTextureSize ?? '')}
        options={hasTextures ? [['', 'As they are'], ...TEXTURE_SIZES] : []}
        onChange={(side) => onChange({ ...options, maxTextureSize: Number(side) || undefined })}
      />
      <Field label="Compress geometry">
        {(id) => (
          <input
            id={id}
            type="checkbox"
            checked={options.compress ?? false}
            onChange={({ target }) => onChange({ ...options, compress: target.checked })}
          />
        )}
      </Field>
      <p className="muted">A compressed file is smaller, but not every program can open it.</p>
    </>
  );
}
