import { type Frame, frameOfModel } from './frame.ts';
import { boundsOf, type Layer, type LayerData, sizeInWords } from './layer.ts';

/** What a layer is and how it was made, without its data. */
export type LayerRecord = Frame & Pick<Layer, 'id' | 'name' | 'made'>;

/** A deleted layer that others were made from. Its data is made again when a step needs it. */
export interface DeletedLayer extends LayerRecord {
  /** From `signatureOf`, to tell whether its file still holds the same model. */
  signature: string;
}

export function isLayer(record: LayerRecord): record is Layer {
  return 'data' in record;
}

export function signatureOf(data: LayerData): string {
  const bounds = boundsOf(data);
  return [sizeInWords(data), ...(bounds ? [...bounds.min, ...bounds.max] : [])].join(' ');
}

export function inputIdsOf({ made }: LayerRecord): string[] {
  return made.type === 'tool' ? Object.values(made.inputs) : [];
}

/** The `wanted` records and all that they were made from, each after its inputs. Of two with one id, the first counts. */
export function withAncestors(wanted: LayerRecord[], known: LayerRecord[]): LayerRecord[] {
  const unvisited = new Map([...wanted, ...known].reverse().map((record) => [record.id, record]));
  const ordered: LayerRecord[] = [];
  const visit = (id: string): void => {
    const record = unvisited.get(id);
    if (!record) return;
    unvisited.delete(id);
    inputIdsOf(record).forEach(visit);
    ordered.push(record);
  };
  for (const { id } of wanted) visit(id);
  return ordered;
}

/** The records that `layers` were made from and do not include. */
export function deletedBehind(layers: Layer[], known: (Layer | DeletedLayer)[]): DeletedLayer[] {
  const present = new Set<LayerRecord>(layers);
  return withAncestors(layers, known)
    .filter((record) => !present.has(record))
    .map((record) => {
      if (!isLayer(record)) return record as DeletedLayer;
      const { id, name, made, data } = record;
      return { ...frameOfModel(record), id, name, made, signature: signatureOf(data) };
    });
}
