// Stands in for dsh-personal-system-rules, which is not on npm. It has that plugin's name, section and settings.
import { readFileSync } from 'node:fs';

export const name = 'system-agents-md';
export const inject = ['systemPrompt'];

/** As in the real one, the guards' settings are references. */
export const Config = {
  '~standard': {
    validate: ({ maxSilentSteps, ...config }) => ({
      value: {
        order: 10150,
        silentReminder: { get: () => '' },
        maxSilentSteps: { get: () => maxSilentSteps },
        ...config,
      },
    }),
  },
};

export function apply(ctx, { file, header, order, maxSilentSteps }) {
  ctx.systemPrompt.section({ name: 'user:agents-md', order, text: `${header}\n\n${readFileSync(file, 'utf8')}` });
  ctx.on('agent/pre-step', async ({ step }, next) => {
    const decision = await next();
    if (step !== maxSilentSteps.get() + 1) return decision;
    const content = [{ type: 'text', text: 'Their reminder.' }];
    const reminder = {
      id: crypto.randomUUID(),
      role: 'user',
      content,
      source: { kind: name, form: 'notice', summary: 'Silence' },
    };
    return { ...decision, messages: [...decision.messages, reminder] };
  });
}
