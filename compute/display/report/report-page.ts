import { version } from '../../../package.json';
import type { Job } from '../../core/job.ts';
import { systemInWords } from '../../geometry/coordinate-system.ts';
import type { Frame } from '../../geometry/frame.ts';
import type { Plot } from '../../geometry/plot.ts';
import { type Content, element, type Markup, markupText } from '../markup.ts';
import { drawPlot } from '../plots/draw-plot.ts';
import { layOutPlot } from '../plots/layout.ts';
import type { PreviewItem } from '../preview/render-preview.ts';
import { drawLegend } from './legend.ts';
import { drawPictures } from './pictures.ts';
import STYLE from './report.css?raw';

const PLOT_SIZE = [760, 300] as const;
/** The page runs nothing and fetches nothing, wherever it is opened. */
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

export type Rows = [label: string, text: string][];

/** One run of a tool, in words. */
export interface ReportSection {
  title: string;
  summary: string;
  figures: Rows;
  plots: Plot[];
  inputs: Rows;
  settings: Rows;
  frame: Frame;
}

export interface ReportContent {
  /** What was measured. */
  subject: string;
  /** The last is what the report is of, and the others led to it. */
  sections: ReportSection[];
  /** In the order that they are drawn. The legend is of the first. */
  pictured: PreviewItem[];
  /** Of what is pictured. */
  frame: Frame;
  warnings?: string[];
}

/** One HTML page that needs no other file. */
export async function renderReport(job: Job, content: ReportContent): Promise<Uint8Array> {
  const { subject, sections, pictured, frame, warnings = [] } = content;
  const [main, ...earlier] = sections.toReversed();
  const title = `${main.title}: ${subject}`;
  const body = element(
    'body',
    {},
    element('h1', {}, title),
    element('p', { class: 'muted' }, main.summary),
    listOf(main.figures, 'figures'),
    warnings.length > 0 && [element('h2', {}, 'Warnings'), warnings.map((text) => element('p', {}, text))],
    await drawPictures(job, pictured, frame),
    await drawLegend(job, pictured[0], frame),
    plotsOf(main),
    element('h2', {}, 'Coordinates'),
    listOf(rowsOfFrame(main.frame)),
    element('h2', {}, 'Inputs and settings'),
    listOf([...main.inputs, ...main.settings]),
    earlier.length > 0 && element('h2', {}, 'Earlier steps'),
    earlier
      .toReversed()
      .map((step, index) => [
        element('h3', {}, `${index + 1}. ${step.title}`),
        listOf([...step.inputs, ...step.settings, ...step.figures]),
        plotsOf(step),
      ]),
    main.frame.space && element('p', { class: 'muted' }, 'Meshwright is not a certified medical device.'),
    element('footer', { class: 'muted' }, `Meshwright ${version}, ${new Date().toISOString().slice(0, 10)} (UTC)`),
  );
  const head = [
    element('meta', { charset: 'utf-8' }),
    element('meta', { 'http-equiv': 'Content-Security-Policy', content: POLICY }),
    element('meta', { name: 'viewport', content: 'width=device-width' }),
    element('title', {}, title),
  ].map(markupText);
  return new TextEncoder().encode(
    `<!doctype html>\n<html lang="en"><head>${head.join('')}<style>${STYLE}</style></head>${markupText(body)}</html>\n`,
  );
}

function listOf(rows: Rows, kind = 'facts'): Markup {
  return element(
    'dl',
    { class: kind },
    rows.map(([label, text]) => element('div', {}, element('dt', {}, label), element('dd', {}, text))),
  );
}

function plotsOf({ plots, frame }: ReportSection): Content {
  return plots.map((plot) =>
    element(
      'figure',
      {},
      element('figcaption', {}, plot.title),
      drawPlot(plot, frame.units, layOutPlot(plot, ...PLOT_SIZE)),
    ),
  );
}

function rowsOfFrame({ units, up, crs, space }: Frame): Rows {
  return [
    ['Units', units],
    ['Up axis', up.toUpperCase()],
    ['Coordinate system', crs ? systemInWords(crs) : (space ?? 'none')],
  ];
}
