import { type BrowserWindow, dialog } from 'electron';
import type { Calls } from './contract/bridge.ts';

const MAX_LISTED_JOBS = 8;

/** The first answer is the default, and the last is what Escape gives. */
async function ask<Answer extends string>(
  window: BrowserWindow,
  message: string,
  buttons: Record<Answer, string>,
  detail?: string,
): Promise<Answer> {
  const answers = Object.keys(buttons) as Answer[];
  const options = {
    message,
    detail,
    buttons: Object.values<string>(buttons),
    defaultId: 0,
    cancelId: answers.length - 1,
  };
  return answers[(await dialog.showMessageBox(window, { type: 'question', ...options })).response];
}

export function askAboutChanges(window: BrowserWindow, projectName: string): ReturnType<Calls['askAboutChanges']> {
  return ask(window, `Save the changes to ${projectName}?`, { save: 'Save', discard: "Don't Save", cancel: 'Cancel' });
}

export function askAboutJobs(window: BrowserWindow, titles: string[]): ReturnType<Calls['askAboutJobs']> {
  const message = titles.length > 1 ? `${titles.length} jobs are still running.` : 'A job is still running.';
  const detail = `${titles.slice(0, MAX_LISTED_JOBS).join('\n')}\n\nA job that is stopped gives no result.`;
  return ask(window, message, { wait: 'Wait', stop: 'Stop', cancel: 'Cancel' }, detail);
}

export function askAboutMissingFile(window: BrowserWindow, name: string): ReturnType<Calls['askAboutMissingFile']> {
  const detail = 'The project links to it, but it has moved or changed.';
  return ask(window, `Where is ${name}?`, { locate: 'Locate…', skip: 'Open Without It', cancel: 'Cancel' }, detail);
}
