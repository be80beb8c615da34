import { InputError } from '../../core/errors.ts';
import { MEGABYTE } from '../../core/scalars.ts';
import { grouped } from '../../core/wording.ts';
import { streamDecoder } from '../text/decode-text.ts';

const MAX_TAG_LENGTH = 4 * MEGABYTE;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
/** What is passed over, by how it begins and ends. */
const ASIDES = [
  ['<!--', '-->'],
  ['<![CDATA[', ']]>'],
  ['<?', '?>'],
  ['<!', '>'],
];
const [SPACE, BANG, QUOTE, APOSTROPHE, SLASH, COLON, EQUALS, CLOSE, QUESTION] = [32, 33, 34, 39, 47, 58, 61, 62, 63];

/** An opening tag, valid until the next. Names are without their namespace's prefix. */
export interface Tag {
  readonly name: string;
  attribute(name: string): string | undefined;
}

/** For XML too large for `parseXml`: finds the opening tags as the pieces arrive, and passes over the text between. */
export class XmlTags implements Tag {
  name = '';
  private readonly names: string[] = [];
  private readonly values: string[] = [];
  private count = 0;
  private decoder?: ReturnType<typeof streamDecoder>;
  private text = '';
  private at = 0;
  private linesBefore = 0;
  private depth = 0;

  constructor(
    private readonly part: string,
    private readonly onTag: (tag: Tag) => void,
  ) {}

  attribute(name: string): string | undefined {
    for (let i = 0; i < this.count; i++) {
      if (this.names[i] === name) return this.values[i].includes('&') ? unescaped(this.values[i]) : this.values[i];
    }
    return undefined;
  }

  take(piece: Uint8Array): void {
    this.decoder ??= streamDecoder(piece);
    this.linesBefore = this.line - 1;
    this.text = this.text.slice(this.at) + this.decoder.decode(piece, { stream: true });
    for (let end = 0; end >= 0; end = this.readTag()) {
      this.at = this.text.indexOf('<', end);
      if (this.at < 0) this.at = this.text.length;
    }
    if (this.text.length - this.at > MAX_TAG_LENGTH)
      throw this.error(`a tag is over ${MAX_TAG_LENGTH / MEGABYTE} MB long, which is the limit`);
  }

  finish(): void {
    if (this.at < this.text.length || this.depth > 0) throw this.error('the XML is cut short');
  }

  private get line(): number {
    let line = this.linesBefore + 1;
    for (let at = this.text.indexOf('\n'); at >= 0 && at < this.at; at = this.text.indexOf('\n', at + 1)) line++;
    return line;
  }

  private error(cause: string): InputError {
    return new InputError(`${this.part}, line ${grouped(this.line)}: ${cause}`);
  }

  /** Gives the end of the tag at `at`, or -1 if it has not all arrived. */
  private readTag(): number {
    const { text, at: start } = this;
    if (start + 1 >= text.length) return -1;
    const second = text.charCodeAt(start + 1);
    if (second === BANG || second === QUESTION) {
      const [opening, closing] = ASIDES.find(([lead]) => text.startsWith(lead, start)) as string[];
      const end = text.indexOf(closing, start + opening.length);
      return end < 0 ? -1 : end + closing.length;
    }
    if (second === SLASH) {
      const end = text.indexOf('>', start);
      if (end >= 0) this.depth--;
      return end;
    }
    const end = this.readOpeningTag();
    if (end < 0) return -1;
    if (text.charCodeAt(end - 1) !== SLASH) this.depth++;
    try {
      this.onTag(this);
    } catch (error) {
      throw error instanceof InputError ? this.error(error.message) : error;
    }
    return end;
  }

  private readOpeningTag(): number {
    const { text, names, values } = this;
    let word = '';
    this.name = '';
    this.count = 0;
    for (let start = this.at + 1, at = start; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > CLOSE) continue;
      if (code <= SPACE || code === EQUALS || code === SLASH || code === CLOSE) {
        if (at > start) word = text.slice(start, at);
        this.name ||= word;
        if (code === CLOSE) return at;
      } else if (code === QUOTE || code === APOSTROPHE) {
        const end = text.indexOf(text[at], at + 1);
        if (end < 0) return -1;
        names[this.count] = word;
        values[this.count++] = text.slice(at + 1, end);
        at = end;
      } else if (code !== COLON) continue;
      start = at + 1;
    }
    return -1;
  }
}

function unescaped(text: string): string {
  return text.replace(/&(?:(\w+)|#(\d{1,6}|x[\da-f]{1,5}));/gi, (whole, name?: string, code?: string) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : name && Object.hasOwn(ENTITIES, name) ? ENTITIES[name] : whole,
  );
}

export function escapeXml(text: string): string {
  return text.replace(/[\p{Cc}\ufffe\uffff]/gu, ' ').replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
