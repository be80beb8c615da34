// XML as a tree of elements.
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { InputError } from '../../core/errors.ts';
import { counted, grouped, quoted } from '../../core/wording.ts';
import { cutShort } from '../io/files.ts';

/** The parser refuses tags such as "prototype", which every E57 scan has, so each name gets a prefix. */
const TAG_MARK = 'tag.';

export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

type ParsedNode = Record<string, unknown>;

/** The document, whose child is the root element. */
export function parseXml(xml: string): Element {
  if (/<!DOCTYPE/i.test(xml)) throw new InputError('the XML has a DOCTYPE, which is not read');
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseTagValue: false,
    htmlEntities: true,
    transformTagName: (name) => (name.startsWith(TAG_MARK) ? name : TAG_MARK + name),
  });
  try {
    return elementOf('', parser.parse(xml));
  } catch {
    throw new InputError('the XML is damaged, or nested too deeply');
  }
}

/** Names the fault in XML that `parseXml` would read in part. */
export function checkWellFormed(xml: string): void {
  const verdict = XMLValidator.validate(xml.trimStart());
  if (verdict === true) return;
  const root = /<(\w+)/.exec(xml)?.[1];
  if (root && !xml.includes(`</${root}>`)) throw cutShort(`its <${root}> is not closed`);
  throw new InputError(`line ${grouped(verdict.err.line)}: the XML is damaged`);
}

function elementOf(name: string, nodes: ParsedNode[], attributes: Element['attributes'] = {}): Element {
  const children = nodes.flatMap((node) => {
    const key = Object.keys(node).find((one) => one.startsWith(TAG_MARK));
    return key
      ? elementOf(key.slice(TAG_MARK.length), node[key] as ParsedNode[], node[':@'] as Element['attributes'])
      : [];
  });
  return { name, attributes, children, text: nodes.map((node) => node['#text'] ?? '').join('') };
}

export function childrenOf(element: Element | undefined, name: string): Element[] {
  return element?.children.filter((child) => child.name === name) ?? [];
}

export function childOf(element: Element | undefined, name: string): Element | undefined {
  return element?.children.find((child) => child.name === name);
}

export function attributeOf(element: Element | undefined, name: string): string | undefined {
  return element?.attributes[name];
}

/** The text of a child. Undefined if it is absent or empty. */
export function textOf(element: Element | undefined, name: string): string | undefined {
  return childOf(element, name)?.text || undefined;
}

/** A child's `count` numbers. Undefined if it is absent or empty. */
export function numbersOf(element: Element | undefined, name: string, count: number): number[] | undefined {
  const numbers = textOf(element, name)?.split(/\s+/).map(Number);
  if (!numbers || (numbers.length === count && numbers.every(Number.isFinite))) return numbers;
  const label = attributeOf(element, 'label');
  throw new InputError(`<${name}> ${label ? `of ${quoted(label)} ` : ''}must hold ${counted(count, 'number')}`);
}
