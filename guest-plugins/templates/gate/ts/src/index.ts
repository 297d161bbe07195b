import { ask, defineToolGate, pass } from '#stockade';

const FORCED_PUSH = /\bgit\s+push\b.*\s(--force|-f\b)/;

export const toolGate = defineToolGate({
  checkCall(_tool, args) {
    // Arguments that are missing or malformed throw here, and a gate that throws counts as "ask".
    const { command } = JSON.parse(args ?? '') as { command: string };
    return FORCED_PUSH.test(command) ? ask("This would overwrite the remote's history.") : pass();
  },
});
