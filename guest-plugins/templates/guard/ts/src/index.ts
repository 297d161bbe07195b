import { definePreStep, remind, settings } from '#stockade';

interface Settings {
  limit: number;
}

export const preStep = definePreStep({
  initialState: { failures: 0 },

  beforeStep(state, events) {
    const { limit } = settings<Settings>();
    const before = state.failures;
    for (const { what } of events) {
      if (what.tag === 'tool-result') state.failures = what.val.failed ? state.failures + 1 : 0;
    }
    if (before >= limit || state.failures < limit) return [];
    return [remind('failures', `${state.failures} tool calls in a row have failed. Step back and rethink.`)];
  },
});
