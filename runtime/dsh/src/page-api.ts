/** The contract between the bridge and its settings page. Both sides compile this file. */

import type { Diagnostic, Plugin, Rules, Values } from './protocol.ts';

export const CHANNEL = '/stockade';

export interface Notice {
  id: string;
  level: Diagnostic['level'];
  text: string;
}

export interface Overview {
  profile: string;
  plugins: Plugin[];
  rules: Rules | { error: string };
  /** Present while dsh-personal-system-rules runs: its settings, under Stockade's keys. */
  importable?: Values;
}

/** Everything that the page can do. Granting is not among it. */
export interface PageApi {
  overview(): Promise<Overview>;
  notices(): Promise<readonly Notice[]>;
  dismiss(params: { ids: string[] }): Promise<null>;
  saveSettings(params: { values: Values }): Promise<null>;
  saveRules(params: { text: string; revision: string }): Promise<{ revision: string } | 'conflict'>;
}

/** dsh's envelope for an answer. */
export type RpcResult =
  { ok: true; value: unknown } | { ok: false; error: { code: 'internal'; message: string; details: object } };
