import { useEffect } from 'react';
import type { Layer } from '../../../compute/geometry/layer.ts';
import { isoptic } from '../../../compute/tools/isoptic/declaration.ts';
import { solidAngleSlice } from '../../../compute/tools/solid-angle-slice/declaration.ts';
import { useDocument } from '../../document/document.ts';
import type { ToolSlotProps } from '../../panels/feature.ts';
import { changeForm, useTools } from '../../panels/tools/tool-state.ts';

/** Their meshes describe the space round an object, and are seldom meant as objects themselves. */
const AID_TOOLS = [isoptic.name, solidAngleSlice.name];

/** The form's object. Where the selection would make that a surface or a slice, it picks what that was made for. */
export function useObject(offered: Layer | undefined): Layer | undefined {
  const { layers, selectedId } = useDocument();
  const { current, forms } = useTools();
  const { picked } = forms[current] ?? {};
  const ids = picked && picked.selectedId === selectedId ? picked.ids : undefined;
  const made = offered?.made;
  const isAid = made?.type === 'tool' && AID_TOOLS.includes(made.tool) && !ids?.mesh;
  const source = isAid ? layers.find(({ id }) => id === made.inputs.mesh) : undefined;
  useEffect(() => {
    if (source) changeForm(current, { picked: { selectedId, ids: { ...ids, mesh: source.id } } });
  }, [source, current, selectedId, ids]);
  return source ?? offered;
}

export function ObjectChoice({ inputs }: ToolSlotProps): undefined {
  useObject(inputs.mesh);
}
