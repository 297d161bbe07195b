/** The browser half of the plugin: a page in dsh's settings, and alerts over the app. */

import { type ComponentType, type ReactNode, useSyncExternalStore } from 'react';
import { CHANNEL, type PageApi, type RpcResult } from '../page-api.ts';
import { Alerts } from './alerts.tsx';
import { PageContext } from './context.ts';
import styles from './page.css';
import { SettingsPage } from './settings-page.tsx';

/** The services of dsh's web app that are used here. */
interface WebApp {
  connection: { rpc: { call(channel: string, endpoint: string, payload: unknown): Promise<RpcResult> } };
  locale: { subscribe(listener: () => void): () => void; getLocale(): { active: string } };
  slots: {
    inject(slot: string, register: () => unknown): void;
    register(entry: { name: string; id: string; order: number; label: () => string }, view: ComponentType): unknown;
  };
  effect(setUp: () => () => void): unknown;
}

export const inject = ['connection', 'locale', 'slots'];

export function apply(app: WebApp): void {
  const api = remoteApi(app);
  const subscribe = (listener: () => void): (() => void) => app.locale.subscribe(listener);

  const mount = (slot: string, content: ReactNode): void => {
    const View = (): ReactNode => {
      const language = useSyncExternalStore(subscribe, () => (app.locale.getLocale().active === 'zh' ? 'zh' : 'en'));
      return <PageContext.Provider value={{ api, language }}>{content}</PageContext.Provider>;
    };
    app.slots.inject(slot, () =>
      app.slots.register({ name: slot, id: 'stockade', order: 30, label: () => 'Stockade' }, View),
    );
  };
  mount('settings.section', <SettingsPage />);
  mount('shell.overlay', <Alerts />);

  app.effect(() => {
    const sheet = document.head.appendChild(document.createElement('style'));
    sheet.textContent = styles;
    return () => sheet.remove();
  });
}

function remoteApi({ connection }: WebApp): PageApi {
  const endpoint = <Name extends keyof PageApi>(name: Name): PageApi[Name] =>
    (async (payload: unknown) => {
      const result = await connection.rpc.call(CHANNEL, name, payload ?? {});
      if (!result.ok) throw new Error(result.error.message);
      return result.value;
    }) as PageApi[Name];

  return {
    overview: endpoint('overview'),
    notices: endpoint('notices'),
    dismiss: endpoint('dismiss'),
    saveSettings: endpoint('saveSettings'),
    saveRules: endpoint('saveRules'),
  };
}
