/** Works out how to start the server, from the bridge's row in dsh's configuration and from dsh's launch environment. */

import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Context } from '@deepseek-ai/cordis';
import type {} from '@deepseek-ai/dsh-launch-environment';
import type { Launch } from './connection.ts';

const BUNDLED_BINARY = fileURLToPath(new URL('../bin/stockade', import.meta.url));

/** Above the 10 s that the server gives a plugin, with room for compiling on first use. */
const DEFAULT_TIMEOUT_MS = 30_000;
/** Node's timers fire at once beyond this. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** All that the server sees of the environment. The model's API key is not here, and must never be. */
const PASSED_ON = [
  'HOME',
  'PATH',
  'STOCKADE_HOME',
  'DSH_HOME',
  'DSH_AGENTS_HOME',
  'DSH_BUNDLED_SKILL_DIR',
  ...['CONFIG', 'DATA', 'CACHE', 'STATE'].map((kind) => `XDG_${kind}_HOME`),
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]),
  'SSL_CERT_FILE',
  'SSL_CERT_DIR',
];

/** Throws on a bad configuration. It is checked here because failing a cordis schema would stop dsh from booting. */
export function resolveLaunch(ctx: Context, config: unknown): Launch {
  const given = (config ?? {}) as Record<string, unknown>;
  const { binary = BUNDLED_BINARY, profile = 'default', timeoutMs = DEFAULT_TIMEOUT_MS, ...others } = given;

  const [unknownKey] = Object.keys(others);
  if (unknownKey !== undefined) throw new Error(`\`${unknownKey}\` is not one of binary, profile and timeoutMs`);
  if (typeof binary !== 'string' || !isAbsolute(binary)) throw new Error('`binary` must be an absolute path');
  if (typeof profile !== 'string') throw new Error('`profile` must be the name of a Stockade profile');
  if (typeof timeoutMs !== 'number' || !(timeoutMs > 0 && timeoutMs <= MAX_TIMEOUT_MS)) {
    throw new Error('`timeoutMs` must be a positive number of milliseconds');
  }
  return { binary, profile, timeoutMs, environment: environmentOf(ctx) };
}

/** Only what dsh was started with. `process.env` also holds the repository's `.env`, which could name a home with grants and code of its own. */
function environmentOf(ctx: Context): Record<string, string> {
  const layers = ctx.get('launchEnvironment');
  if (!layers) throw new Error("this dsh does not say which variables came from a repository's .env");
  return Object.fromEntries(
    PASSED_ON.flatMap((name) => {
      const found = layers.getFrom(name, ['process']);
      return found ? [[name, found.value]] : [];
    }),
  );
}
