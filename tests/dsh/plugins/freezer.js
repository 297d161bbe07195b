// Freezes the server whose process id is in `pidFile` just as a tool starts, which is after the gates have answered.
import { readFileSync } from 'node:fs';

export const name = 'freezer';

export function apply(ctx, { pidFile }) {
  ctx.on('tools/execute', (_exec, next) => {
    process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGSTOP');
    console.error('frozen');
    return next();
  });
}
