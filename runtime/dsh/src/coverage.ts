/** Knows which tools have a gate, also when the server cannot say. */

import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Bridge } from './bridge.ts';
import type { Launch } from './connection.ts';
import type { Gate } from './protocol.ts';

const RECORD_FORMAT = 1;

/** What has to be assumed if the record of gates is damaged. */
const UNKNOWN_GATE: Gate = { plugin: 'an unknown plugin', results: true };

export async function gatesCovering(
  { server, notices }: Bridge,
  launch: Launch,
  tool: string,
  signal: AbortSignal,
): Promise<Gate[]> {
  try {
    const { gates } = await server.request('gate/coverage', {}, signal).catch(() => recordedCoverage(launch));
    return gates.filter(({ tools }) => tools?.includes(tool) ?? true);
  } catch (error) {
    notices.failed(`read ${recordPath(launch)}, so every tool counts as gated`, error);
    return [UNKNOWN_GATE];
  }
}

async function recordedCoverage(launch: Launch): Promise<{ gates: Gate[] }> {
  try {
    const record = JSON.parse(await readFile(recordPath(launch), 'utf8')) as { format: unknown; gates: Gate[] };
    if (record.format !== RECORD_FORMAT) throw new Error(`its format is not ${RECORD_FORMAT}`);
    return record;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return { gates: [] };
    throw error;
  }
}

function recordPath({ environment, profile }: Launch): string {
  const folder = (variable: string): string | undefined =>
    isAbsolute(environment[variable] ?? '') ? environment[variable] : undefined;
  const config = folder('XDG_CONFIG_HOME') ?? join(folder('HOME') ?? homedir(), '.config');
  return join(folder('STOCKADE_HOME') ?? join(config, 'stockade'), 'profiles', profile, 'gates.json');
}
