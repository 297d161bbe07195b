/** The server side of the settings page, in the profiles that have a web app. */

import { homedir } from 'node:os';
import type { Bridge } from '../bridge.ts';
import { isRefusal, messageOf } from '../errors.ts';
import { CHANNEL, type PageApi, type RpcResult } from '../page-api.ts';
import { personalRulesSettings } from '../personal-rules.ts';
import { ErrorCode, type Rules } from '../protocol.ts';

interface WebConnection {
  rpc: {
    handle(
      channel: string,
      handler: (endpoint: string, payload: unknown) => Promise<RpcResult>,
      options: { authority: 'loopback' },
    ): unknown;
  };
}

export function attachSettingsPage(bridge: Bridge, profile: string): void {
  const endpoints = new Map(
    Object.entries(pageApi(bridge, profile)) as [string, (payload: unknown) => Promise<unknown>][],
  );

  const handle = async (name: string, payload: unknown): Promise<RpcResult> => {
    try {
      const endpoint = endpoints.get(name);
      if (!endpoint) throw new Error(`there is no endpoint ${name}`);
      return { ok: true, value: await endpoint(payload) };
    } catch (error) {
      return { ok: false, error: { code: 'internal', message: messageOf(error), details: {} } };
    }
  };

  bridge.ctx.inject(['connection', 'webServer'], (web) => {
    // The fence that dsh puts around its own settings: this machine, and no other site's page.
    (web.get('connection') as WebConnection).rpc.handle(CHANNEL, handle, { authority: 'loopback' });
  });
}

function pageApi({ ctx, server, notices }: Bridge, profile: string): PageApi {
  return {
    async overview() {
      const [{ plugins }, rules] = await Promise.all([
        server.request('plugins/list', {}),
        server.request('rules/read', {}).then(withShortPath, (error: unknown) => ({ error: messageOf(error) })),
      ]);
      return { profile, plugins, rules, importable: personalRulesSettings(ctx) };
    },

    notices: () => Promise.resolve(notices.kept),

    dismiss({ ids }) {
      notices.dismiss(ids);
      return Promise.resolve(null);
    },

    async saveSettings({ values }) {
      await server.request('settings/set', { values });
      return null;
    },

    async saveRules({ text, revision }) {
      try {
        return await server.request('rules/write', { text, revision });
      } catch (error) {
        if (isRefusal(error, ErrorCode.conflict)) return 'conflict';
        throw error;
      }
    },
  };
}

function withShortPath(rules: Rules): Rules {
  const home = `${homedir()}/`;
  return rules.path.startsWith(home) ? { ...rules, path: `~/${rules.path.slice(home.length)}` } : rules;
}
