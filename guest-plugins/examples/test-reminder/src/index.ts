/**
 * No hook runs after the model's final answer, so the first reminder comes right after the first edit for a request.
 * Later ones come only when edits pile up.
 *
 * It goes by tool names alone, and so needs no sight of the conversation. The price is that any command counts as a
 * test run, and that dsh's `str_replace_editor`, which also views files, is not among the default `editTools`.
 */

import { definePreStep, type Happening, remind, settings } from '#stockade';

interface Settings {
  command?: string;
  limit: number;
  editTools: string[];
  shellTools: string[];
}

interface State {
  /** The tools that the latest reply called, since a result gives only its call's position. */
  calls: string[];
  /** Since the last command or reminder. */
  edits: number;
  /** Since the human last wrote. */
  reminded: boolean;
}

export const preStep = definePreStep<State>({
  initialState: { calls: [], edits: 0, reminded: false },

  beforeStep(state, events) {
    const { command, limit } = settings<Settings>();
    for (const { what } of events) observe(state, what);
    if (state.edits < (state.reminded ? limit : 1)) return [];

    const tests = command ? `the tests (\`${command}\`)` : 'the tests';
    const text = state.reminded
      ? `You have made ${state.edits} more edits without running anything. Run ${tests} before you go on.`
      : `You have edited files. If that could affect the code, run ${tests} before you finish, and report the result.`;
    state.edits = 0;
    state.reminded = true;
    return [remind('untested-edits', text)];
  },
});

function observe(state: State, what: Happening): void {
  const { editTools, shellTools } = settings<Settings>();
  if (what.tag === 'human-message') {
    state.edits = 0;
    state.reminded = false;
  } else if (what.tag === 'reply') {
    state.calls = what.val.calls.map(({ name }) => name);
  } else if (what.tag === 'tool-result' && !what.val.failed && what.val.call !== undefined) {
    const tool = state.calls[what.val.call] ?? '';
    if (editTools.includes(tool)) state.edits += 1;
    if (shellTools.includes(tool)) state.edits = 0;
  }
}
