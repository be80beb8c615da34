import { expect, test } from 'vitest';
import { seededRandom } from '../../compute/core/random.ts';
import { record, redo, startHistory, undo } from '../../renderer/document/history.ts';

test('any run of edits, undos and redos matches a list with a cursor', () => {
  const random = seededRandom(9);
  let history = startHistory([]);
  let [states, cursor] = [[history.layers], 0];
  for (let step = 0; step < 400; step++) {
    const choice = random();
    if (choice < 0.3) {
      const layers = [{ id: String(step), made: { type: 'sample' } }];
      history = record(history, `edit ${step}`, { layers, selectedId: layers[0].id });
      states = [...states.slice(0, ++cursor), layers];
    } else if (choice < 0.65) [history, cursor] = [undo(history), Math.max(0, cursor - 1)];
    else [history, cursor] = [redo(history), Math.min(states.length - 1, cursor + 1)];

    expect(history.layers).toBe(states[cursor]);
    expect(history.selectedId).toBe(states[cursor][0]?.id);
    expect(history.future.at(-1)?.label).toBe(states[cursor + 1] && `edit ${states[cursor + 1][0].id}`);
  }
});
