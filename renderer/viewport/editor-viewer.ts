import { useDocument } from '../document/document.ts';
import { Viewer } from './viewer.ts';

/** The editor's one view, which follows the document. */
export const viewer = new Viewer();

useDocument.subscribe(({ layers }, before) => {
  if (layers !== before.layers) viewer.show(layers);
});
