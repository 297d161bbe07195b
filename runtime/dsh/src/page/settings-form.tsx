/** A plugin's settings, drawn from its schema. The server is the judge of what is valid. */

import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { printable } from '../printable.ts';
import type { Plugin, Setting, Values } from '../protocol.ts';
import { usePage } from './context.ts';
import { SaveBar } from './controls.tsx';
import { useAction } from './hooks.ts';

/** What a field holds while it is being edited. `null` goes back to the default. */
type Draft = string | boolean | null;

export function SettingsForm({ plugin, save }: { plugin: Plugin; save: (values: Values) => Promise<void> }): ReactNode {
  // Only what the user touched is sent, so a change made elsewhere to another setting survives.
  const [drafts, setDrafts] = useState<ReadonlyMap<string, Draft>>(new Map());
  const action = useAction();
  const discard = (): void => setDrafts(new Map());

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const values = plugin.settings.flatMap((setting) => {
      const draft = drafts.get(setting.key);
      return draft === undefined ? [] : [[`${plugin.name}.${setting.key}`, toValue(setting, draft)] as const];
    });
    action.run(() => save(Object.fromEntries(values)).then(discard));
  };

  return (
    <form onSubmit={submit}>
      <fieldset disabled={action.state === 'busy'}>
        {plugin.settings.map((setting) => (
          <Field
            key={setting.key}
            plugin={plugin.name}
            setting={setting}
            draft={drafts.get(setting.key)}
            onChange={(draft) => setDrafts(new Map(drafts).set(setting.key, draft))}
          />
        ))}
      </fieldset>
      <SaveBar action={action} changed={drafts.size > 0} onDiscard={discard} />
    </form>
  );
}

interface FieldProps {
  plugin: string;
  setting: Setting;
  draft?: Draft;
  onChange: (draft: Draft) => void;
}

function Field({ plugin, setting, draft, onChange }: FieldProps): ReactNode {
  const { t, localize } = usePage();
  const id = useId();
  const key = printable(setting.key);
  const isOwnValue = draft === undefined ? setting.isSet : draft !== null;
  const shown = draft ?? toDraft(setting, draft === null ? setting.default : setting.value);

  return (
    <div className="stockade-field" data-type={setting.type}>
      <div>
        <label htmlFor={id}>{key}</label>
        {isOwnValue && setting.editable && (
          <button type="button" className="stockade-link" onClick={() => onChange(null)}>
            {t.useDefault}
          </button>
        )}
        <p className="stockade-hint" id={`${id}-hint`}>
          {localize(setting.description)} {isList(setting) && setting.editable && t.onePerLine}
          {!setting.editable && (
            <>
              {t.commandLineOnly}{' '}
              <code>
                stockade config set {plugin}.{key}
              </code>
            </>
          )}
        </p>
      </div>
      <Input id={id} setting={setting} shown={shown} onChange={onChange} />
    </div>
  );
}

interface InputProps {
  id: string;
  setting: Setting;
  shown: string | boolean;
  onChange: (draft: Draft) => void;
}

function Input({ id, setting, shown, onChange }: InputProps): ReactNode {
  const common = { id, disabled: !setting.editable, 'aria-describedby': `${id}-hint` };
  if (typeof shown === 'boolean')
    return <input {...common} type="checkbox" checked={shown} onChange={() => onChange(!shown)} />;

  const text = {
    ...common,
    value: shown,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  switch (setting.type) {
    case 'choice':
      return (
        <select {...text}>
          {shown === '' && <option />}
          {setting.choices?.map((choice) => (
            <option key={choice} value={choice}>
              {printable(choice)}
            </option>
          ))}
        </select>
      );
    case 'integer':
    case 'number':
      return (
        <input
          {...text}
          type="number"
          min={setting.min}
          max={setting.max}
          step={setting.type === 'integer' ? 1 : 'any'}
        />
      );
    case 'text':
    case 'strings':
    case 'paths':
      return <textarea {...text} rows={2} spellCheck={false} />;
    default:
      return <input {...text} type="text" spellCheck={false} />;
  }
}

function isList({ type }: Setting): boolean {
  return type === 'strings' || type === 'paths';
}

function toDraft({ type }: Setting, value: unknown): string | boolean {
  if (type === 'boolean') return value === true;
  if (Array.isArray(value)) return value.join('\n');
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

function toValue(setting: Setting, draft: Draft): unknown {
  if (typeof draft !== 'string') return draft;
  if (isList(setting)) return draft.split('\n').filter((line) => line.trim() !== '');
  if (setting.type === 'string' || setting.type === 'text') return draft;
  if (draft === '') return null;
  return setting.type === 'integer' || setting.type === 'number' ? Number(draft) : draft;
}
