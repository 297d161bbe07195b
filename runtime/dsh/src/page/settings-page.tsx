import { type ReactNode, useCallback } from 'react';
import { printable } from '../printable.ts';
import type { Values } from '../protocol.ts';
import { NoticeList } from './alerts.tsx';
import { usePage } from './context.ts';
import { usePolled } from './hooks.ts';
import { ImportOffer } from './import-offer.tsx';
import { PluginCard } from './plugin-card.tsx';
import { RulesEditor } from './rules-editor.tsx';

export function SettingsPage(): ReactNode {
  const { api, t } = usePage();
  const { value: overview, error, refresh } = usePolled(useCallback(() => api.overview(), [api]));
  const save = (values: Values): Promise<void> => api.saveSettings({ values }).then(refresh);

  return (
    <div className="stockade stockade-page">
      <h2>Stockade</h2>
      {error && (
        <p className="stockade-error" role="alert">
          {t.unreachable} {error}
        </p>
      )}
      {!error && <p className="stockade-hint">{overview ? t.intro(overview.profile) : t.loading}</p>}
      {overview && (
        <>
          {overview.importable && <ImportOffer values={overview.importable} plugins={overview.plugins} save={save} />}
          {'error' in overview.rules ? (
            <p className="stockade-error" role="alert">
              {t.rules}: {printable(overview.rules.error)}
            </p>
          ) : (
            <RulesEditor stored={overview.rules} refresh={refresh} />
          )}
          <h3>{t.plugins}</h3>
          {overview.plugins.map((plugin) => (
            <PluginCard key={plugin.name} plugin={plugin} save={save} />
          ))}
        </>
      )}
      <NoticeList title={t.notices} />
    </div>
  );
}
