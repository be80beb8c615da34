import { LAYER_FIGURES } from '../../compute/geometry/report.ts';

const POWERS = { length: 1, area: 2, volume: 3 };

/**
 * The power of a model's size by which a figure grows, going by the dimension that its tool declares. A test that
 * rescales the input therefore fails if that dimension is missing or wrong.
 */
export const powerOf = (tool, name: string) => POWERS[tool.figures?.[name] ?? LAYER_FIGURES[name]] ?? 0;

/** The same for the values of an attribute. */
export const powerOfAttribute = (name: string) =>
  Number(/(radius|thickness|distance|diameter|difference|station)$/i.test(name)) + 2 * Number(name === 'area');

/** Times and traffic, which say nothing of the answer. */
export const isOfWork = (name: string) => /Ms$|Bytes$|[eE]valuations$|^(dispatches|readbacks)$/.test(name);
