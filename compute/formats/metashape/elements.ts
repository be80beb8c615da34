import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { InputError } from '../../core/errors.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { counted, grouped, quoted } from '../../core/wording.ts';
import { type ByteSource, cutShort, readRange } from '../io/files.ts';
import { decodeText } from '../text/line-scanner.ts';

const MAX_XML_BYTES = 256 * MEGABYTE;

/** Lists of child elements by name, attributes under "@name", and the text under "#text". */
export interface Element {
  [name: string]: Element[] | string | undefined;
}

export async function parseXml(source: ByteSource): Promise<Element> {
  if (source.size > MAX_XML_BYTES) {
    throw new InputError(`the XML takes over ${MAX_XML_BYTES / MEGABYTE} MB, which is the limit`);
  }
  const text = decodeText(await readRange(source, 0, source.size)).trimStart();
  if (/<!DOCTYPE/i.test(text)) throw new InputError('the XML has a DOCTYPE, which a Metashape file does not');
  const verdict = XMLValidator.validate(text);
  if (verdict !== true) {
    if (!text.includes('<chunk')) throw new InputError('this is not a Metashape camera file');
    const root = /<(document|chunk)\b/.exec(text)?.[1];
    if (!text.includes(`</${root}>`)) throw cutShort(`its <${root}> is not closed`);
    throw new InputError(`line ${grouped(verdict.err.line)}: the XML is damaged`);
  }
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    parseTagValue: false,
    alwaysCreateTextNode: true,
    htmlEntities: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  try {
    return parser.parse(text);
  } catch {
    throw new InputError('the XML is damaged, or nested too deeply');
  }
}

export function childrenOf(element: Element | undefined, name: string): Element[] {
  const found = element?.[name];
  return Array.isArray(found) ? found : [];
}

export function childOf(element: Element | undefined, name: string): Element | undefined {
  return childrenOf(element, name)[0];
}

export function attributeOf(element: Element | undefined, name: string): string | undefined {
  return element?.[`@${name}`] as string | undefined;
}

/** The text of a child. Undefined if it is absent or empty. */
export function textOf(element: Element | undefined, name: string): string | undefined {
  return (childOf(element, name)?.['#text'] as string | undefined) || undefined;
}

/** A child's `count` numbers. Undefined if it is absent or empty. */
export function numbersOf(element: Element | undefined, name: string, count: number): number[] | undefined {
  const numbers = textOf(element, name)?.split(/\s+/).map(Number);
  if (!numbers || (numbers.length === count && numbers.every(Number.isFinite))) return numbers;
  const label = attributeOf(element, 'label');
  throw new InputError(`<${name}> ${label ? `of ${quoted(label)} ` : ''}must hold ${counted(count, 'number')}`);
}
