import type { ReactNode } from 'react';
import { printable } from '../printable.ts';
import type { Plugin, Values } from '../protocol.ts';
import { usePage } from './context.ts';
import { Failure } from './controls.tsx';
import { useAction } from './hooks.ts';
import { SettingsForm } from './settings-form.tsx';

export function PluginCard({ plugin, save }: { plugin: Plugin; save: (values: Values) => Promise<void> }): ReactNode {
  const { t, localize } = usePage();
  const toggle = useAction();
  const { name, enabled, health } = plugin;
  const state = enabled ? health.state : 'off';

  return (
    <section className="stockade-card" aria-label={name}>
      <div className="stockade-row">
        <h4>{name}</h4>
        <span className="stockade-hint stockade-grow">{plugin.builtin ? t.builtin : printable(plugin.version)}</span>
        <span className="stockade-health" data-state={state}>
          {t.health[state]}
        </span>
        <input
          type="checkbox"
          role="switch"
          aria-label={t.enabled}
          checked={enabled}
          disabled={toggle.state === 'busy'}
          onChange={() => toggle.run(() => save({ [`${name}.enabled`]: !enabled }))}
        />
      </div>
      <p>{localize(plugin.description)}</p>
      {health.reason && <p className="stockade-error">{printable(health.reason)}</p>}
      <Failure action={toggle} />
      <Permissions plugin={plugin} />
      {plugin.settings.length > 0 && (
        <details>
          <summary>{t.settings}</summary>
          <SettingsForm plugin={plugin} save={save} />
        </details>
      )}
    </section>
  );
}

function Permissions({ plugin: { name, permissions } }: { plugin: Plugin }): ReactNode {
  const { t, localize } = usePage();
  return (
    <details>
      <summary>{t.permissions}</summary>
      <ul className="stockade-permissions">
        {permissions.map(({ id, granted, text }) => (
          <li key={id} data-granted={granted}>
            {!granted && <strong>{t.notGranted} · </strong>}
            {localize(text)} <code>{printable(id)}</code>
          </li>
        ))}
      </ul>
      <p className="stockade-hint">
        {permissions.length === 0 ? (
          t.noPermissions
        ) : (
          <>
            {t.grantHint} <code>stockade plugin grant|revoke {name}</code>
          </>
        )}
      </p>
    </details>
  );
}
