// Freezes the server whose process id is in `pidFile` at the moment that a tool starts.
import { readFileSync } from 'node:fs';

export const name = 'freezer';
export const inject = ['tools'];

export function apply(ctx, { pidFile }) {
  // A listener alone would be too early: dsh saves the session between it and the tool.
  ctx.on('tools/execute', (exec, next) => {
    const tool = ctx.tools.get(exec.name, exec.agent);
    const { execute } = tool;
    tool.execute = (...args) => {
      process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGSTOP');
      console.error('frozen');
      return execute(...args);
    };
    return next();
  });
}
