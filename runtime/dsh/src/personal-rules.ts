/**
 * Lives alongside the community plugin dsh-personal-system-rules, which has the same rules section and most of the
 * same guards. While it runs it keeps those jobs, so that its user loses nothing and the model hears nothing twice.
 */

import { resolve } from 'node:path';
import type { Context, Fiber } from '@deepseek-ai/cordis';
import type { Bridge } from './bridge.ts';
import { fibersOf, isActive } from './cordis.ts';
import type { Values, Verdict } from './protocol.ts';

const PACKAGE = 'dsh-personal-system-rules';
const PLUGIN = 'system-agents-md';

/** Its settings have the same names in Stockade. */
const KEYS = {
  rules: ['file', 'header', 'order'],
  guards: [
    'maxSilentSteps',
    'maxSilentSeconds',
    'silentReminder',
    'repeatLimit',
    'repeatAction',
    'repeatReminder',
    'maxStaleTodoSteps',
    'staleTodoReminder',
  ],
};

/** Its settings under Stockade's keys, if it is running. */
export function personalRulesSettings(ctx: Context): Values | undefined {
  const fiber = fibersOf(ctx, PLUGIN).find(isActive);
  return fiber && settingsOf(fiber);
}

/** Whether it has this guard switched on. Where it gives no value, all but its repeat guard are. */
export function isLeftToPersonalRules(ctx: Context, { plugin, rule }: Pick<Verdict, 'plugin' | 'rule'>): boolean {
  const settings = plugin === 'guards' ? personalRulesSettings(ctx) : undefined;
  if (!settings) return false;
  switch (rule) {
    // Some of its versions measure silence in steps, and others in seconds.
    case 'silent-step':
    case 'silent-time':
      return (settings['guards.maxSilentSeconds'] ?? settings['guards.maxSilentSteps']) !== 0;
    case 'stale-todo':
      return settings['guards.maxStaleTodoSteps'] !== 0;
    case 'repeat':
      return Number(settings['guards.repeatLimit']) > 0;
    default:
      return false;
  }
}

/** Makes the offer on stderr too, since the headless profile has no settings page. */
export function offerImport({ ctx, notices }: Bridge): void {
  ctx.on('agent/created', () => {
    const settings = personalRulesSettings(ctx);
    if (!settings) return;
    const lines = [
      `${PACKAGE} is running, so Stockade leaves the rules and the guards that both have to it.`,
      'To move over, import its settings under Settings > Stockade or with `stockade config set`, then remove it.',
      ...Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
    ];
    notices.report([{ level: 'warning', message: lines.join('\n') }]);
  });
}

function settingsOf(fiber: Fiber): Values {
  const config = (fiber.config ?? {}) as Record<string, unknown>;
  const entries = Object.entries(KEYS).flatMap(([plugin, keys]) =>
    keys.flatMap((key): [string, unknown][] => {
      const value = current(config[key]);
      // An empty file or reminder asks for the default. An empty header means none.
      const isGiven = value !== undefined && value !== null && (value !== '' || key === 'header');
      return isGiven
        ? [[`${plugin}.${key}`, key === 'file' && typeof value === 'string' ? resolve(value) : value]]
        : [];
    }),
  );
  return Object.fromEntries(entries);
}

/** A setting that dsh can change without a reload is a reference to its value. */
function current(setting: unknown): unknown {
  const reference = setting as { get?: () => unknown } | null | undefined;
  return typeof reference?.get === 'function' ? reference.get() : setting;
}
