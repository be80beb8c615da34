/** With no delay, Chromium would run it ahead of timers and frames that are already due. */
const DELAY_MS = 4;

/** Lets the interface draw and take input before the caller goes on. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, DELAY_MS));
}
