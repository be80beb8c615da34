import type { ReactElement } from 'react';
import { factText } from '../../../compute/display/fact-text.ts';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { reportUnitsOf } from '../../document/lineage.ts';

/** The colour, name and volume of each label's mesh. */
export function LabelMeshes({ result }: { result: Layer }): ReactElement | undefined {
  const { data, made } = result;
  const { labelNames, labelVolumes } = made.type === 'tool' ? made.report.facts : {};
  if (data.kind !== 'mesh' || !Array.isArray(labelNames) || !Array.isArray(labelVolumes)) return undefined;
  const colorOf = (label: unknown): string | undefined =>
    data.materials
      ?.find(({ name }) => name === label)
      ?.color.slice(0, 3)
      .join(' ');
  return (
    <>
      <section className="label-meshes" aria-label="Meshes of the labels">
        {labelNames.map((name, index) => (
          <p key={name} className="category">
            <span className="swatch" style={{ background: `color(srgb ${colorOf(name)})` }} />
            {name}
            <span className="muted">
              {factText('labelVolumes', Number(Number(labelVolumes[index]).toPrecision(4)), reportUnitsOf(result))}
            </span>
          </p>
        ))}
      </section>
      <p className="muted">Each is a layer of its own. This one holds them all, to export as one file.</p>
    </>
  );
}
