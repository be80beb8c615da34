// Drives the real Electron window. Only the system's file and message dialogs are stood in for.
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, test as base, type ElectronApplication, expect, type Page } from '@playwright/test';
import { decode } from 'fast-png';

const ROOT = join(import.meta.dirname, '../..');

export class Editor {
  readonly pageErrors: string[] = [];

  constructor(
    readonly app: ElectronApplication,
    readonly page: Page,
    readonly scratch: string,
    readonly commandLine: string[],
  ) {
    page.on('pageerror', (error) => this.pageErrors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && this.pageErrors.push(message.text()));
  }

  static async launch(folder: string, files: string[], packagedProgram?: string) {
    const executablePath = packagedProgram ?? process.env.MESHWRIGHT_TEST_ELECTRON;
    if (!executablePath) throw new Error('there is no Electron to test; run "npm test -- desktop"');
    const scratch = join(folder, 'scratch');
    mkdirSync(scratch, { recursive: true });
    const flags = [
      ...(process.env.MESHWRIGHT_TEST_ELECTRON_FLAGS ?? '').split(' ').filter(Boolean),
      `--user-data-dir=${join(folder, 'profile')}`,
    ];
    const args = packagedProgram ? flags : [...flags, ROOT];
    const app = await _electron.launch({
      executablePath,
      args: [...args, ...files],
      env: { ...process.env, MESHWRIGHT_SCRATCH: scratch },
    });
    const editor = new Editor(app, await app.firstWindow(), scratch, [executablePath, ...args]);
    await expect(editor.page.getByText(/^Tools run on/)).toBeVisible();
    expect((await editor.page.getByRole('radiogroup', { name: 'Tool' }).boundingBox()).width).toBeCloseTo(330, -1);
    return editor;
  }

  get layers() {
    return this.page.getByRole('list', { name: 'Layers' }).locator('.name');
  }

  get jobs() {
    return this.page.getByRole('list', { name: 'Jobs' }).getByRole('listitem');
  }

  /** Count these, since background jobs come and go among the others at any moment. */
  get doneJobs() {
    return this.jobs.and(this.page.locator('.done'));
  }

  get error() {
    return this.page.locator('.notices').getByRole('alert');
  }

  get title() {
    return this.app.browserWindow(this.page).then((window) => window.evaluate((own) => own.getTitle()));
  }

  get blobCount() {
    return readdirSync(join(this.scratch, readdirSync(this.scratch)[0])).length;
  }

  /** A value in the Properties panel. */
  fact(label: string) {
    return this.page.getByRole('region', { name: 'Properties' }).locator(`dt:text-is("${label}") + dd`).first();
  }

  async menu(id: string) {
    await expect
      .poll(() => this.app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).enabled, id))
      .toBe(true);
    await this.app.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id);
  }

  async open(...filePaths: string[]) {
    await this.answer('showOpenDialog', { canceled: false, filePaths });
    await this.menu('open');
  }

  /** Runs a command that asks where to write, and waits for its job. */
  async writeTo(command: string, filePath: string) {
    const writes = this.doneJobs.filter({ hasText: /^(Save|Export) / });
    const before = await writes.count();
    await this.answer('showSaveDialog', { canceled: false, filePath });
    await this.menu(command);
    if (/\.(stl|glb|gltf|3mf)$/.test(filePath))
      await this.page.getByRole('dialog').getByRole('button', { name: 'Export' }).click();
    await expect(writes).toHaveCount(before + 1);
  }

  answer(dialogName: string, result: object) {
    return this.app.evaluate(
      ({ dialog }, [name, value]) => void Object.assign(dialog, { [name]: async () => value }),
      [dialogName, result],
    );
  }

  /** A value under the tool's button. */
  result(label: string) {
    return this.page.getByRole('region', { name: 'Result' }).locator(`dt:text-is("${label}") + dd`);
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }

  async runTool(title: string, choices: Record<string, string | boolean> = {}) {
    const form = await this.fillTool(title, choices);
    await form.getByRole('button', { name: title, exact: true }).click();
    return form;
  }

  async fillTool(title: string, choices: Record<string, string | boolean> = {}) {
    const choice = this.page.getByRole('radio', { name: title, exact: true });
    const shelves = this.page.getByRole('tablist', { name: 'Kind of tool' });
    if (!(await choice.isVisible()))
      await shelves
        .getByTitle(new RegExp(`(^|, )${title}(, |$)`))
        .first()
        .click();
    await choice.check();
    const form = this.page.getByRole('form', { name: title });
    for (const [label, value] of Object.entries(choices)) {
      const control = form.getByLabel(label, { exact: true });
      if ((await control.count()) > 0 && !(await control.isVisible())) await form.getByText('More settings').click();
      if (typeof value === 'boolean') await control.setChecked(value);
      else if (await control.evaluate(({ tagName }) => tagName === 'SELECT'))
        await control.selectOption({ label: value });
      else if (await control.evaluate(({ tagName }) => tagName === 'BUTTON')) {
        await this.answer('showOpenDialog', { canceled: false, filePaths: [value] });
        await control.click();
        await expect(control).toHaveAttribute('title', value);
      } else await control.fill(value);
    }
    return form;
  }

  /** The viewport's pixels, once it has drawn all there is: red, green, blue, then x and y from 0 to 1. */
  async picture() {
    const canvas = this.page.locator('.canvas-host canvas');
    await expect(canvas).toHaveAttribute('aria-busy', 'false');
    const showOverlays = (visibility) =>
      this.page
        .locator('.legend, .hint, .notices, .wipe, .view-bar, .view-aid')
        .evaluateAll(
          (all, visibility) => all.map(({ style }) => Object.assign(style, { visibility }).length),
          visibility,
        );
    await showOverlays('hidden');
    const { data, channels, width } = decode(await canvas.screenshot());
    await showOverlays('');
    return Array.from({ length: data.length / channels }, (_, pixel) => [
      ...data.subarray(channels * pixel, channels * pixel + 3),
      (pixel % width) / width,
      pixel / (data.length / channels),
    ]);
  }

  /** The place in the window that is `x` and `y`, from 0 to 1, across the viewport. */
  async spot(x: number, y: number): Promise<[number, number]> {
    const canvas = this.page.locator('.canvas-host canvas');
    await expect(canvas).toHaveAttribute('aria-busy', 'false');
    const box = await canvas.boundingBox();
    return [box.x + x * box.width, box.y + y * box.height];
  }

  async drag(from: [number, number], ...onward: [number, number][]) {
    await this.page.mouse.move(...(await this.spot(...from)));
    await this.page.mouse.down();
    for (const to of onward) await this.page.mouse.move(...(await this.spot(...to)), { steps: 3 });
    await this.page.mouse.up();
  }

  /** The left, top, right and bottom of the pixels that pass a test, from 0 to 1. */
  async extent(matches: (red: number, green: number, blue: number, x: number, y: number) => boolean) {
    const pixels = (await this.picture()).filter((pixel) => matches(...pixel));
    return [Math.min, Math.max].flatMap((pick) =>
      [3, 4].map((axis) => pixels.reduce((end, pixel) => pick(end, pixel[axis]), pixels[0][axis])),
    );
  }

  /** The share of the viewport's pixels that pass a test. */
  async share(matches: (red: number, green: number, blue: number, x: number, y: number) => boolean) {
    const pixels = await this.picture();
    return pixels.filter((pixel) => matches(...pixel)).length / pixels.length;
  }

  async quit() {
    const closed = this.app.waitForEvent('close');
    await this.app.evaluate(({ app }) => app.quit()).catch(() => undefined);
    await closed;
  }
}

export const isVoxelColor = (red, green, blue) => red > 60 && red > 1.25 * green && green > 1.5 * blue;
export const isMeshColor = (red, green, blue) =>
  red > 40 && Math.abs(red - green) < 12 && red > blue && red - blue < 25;

export const test = base.extend<{ launch: (...files: string[]) => Promise<Editor>; packagedProgram?: string }>({
  packagedProgram: [undefined, { option: true }],
  launch: async ({ packagedProgram }, use, testInfo) => {
    const editors: Editor[] = [];
    await use(
      async (...files) => editors[editors.push(await Editor.launch(testInfo.outputPath(), files, packagedProgram)) - 1],
    );
    for (const { app, page } of editors.filter((editor) => !editor.page.isClosed())) {
      await page.screenshot({ path: testInfo.outputPath('window.png') });
      const closed = app.waitForEvent('close');
      await app.evaluate(
        ({ BrowserWindow }) =>
          void setTimeout(() =>
            BrowserWindow.getAllWindows()
              .find((window) => window.isVisible())
              .destroy(),
          ),
      );
      await closed;
    }
    expect(editors.flatMap(({ pageErrors }) => pageErrors)).toEqual([]);
  },
});
