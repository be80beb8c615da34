// HTML and SVG as a tree, so that a name or a label can only ever become text.
import { escapeXml } from '../formats/xml/xml-tags.ts';

export interface Markup {
  tag: string;
  attributes: Record<string, string | number>;
  children: (Markup | string)[];
}

/** What is false or undefined is left out, and lists are flattened. */
export type Content = Markup | string | false | undefined | Content[];

const VOID_TAGS = ['img', 'meta'];

export function element(tag: string, attributes: Markup['attributes'] = {}, ...content: Content[]): Markup {
  const flatten = (item: Content): Markup['children'] =>
    Array.isArray(item) ? item.flatMap(flatten) : item ? [item] : [];
  return { tag, attributes, children: flatten(content) };
}

export function markupText(node: Markup | string): string {
  if (typeof node === 'string') return escapeXml(node);
  const attributes = Object.entries(node.attributes).map(([name, value]) => ` ${name}="${escapeXml(String(value))}"`);
  const start = `<${node.tag}${attributes.join('')}>`;
  return VOID_TAGS.includes(node.tag) ? start : `${start}${node.children.map(markupText).join('')}</${node.tag}>`;
}
