import { type FormEvent, type ReactNode, useState } from 'react';
import { printable } from '../printable.ts';
import type { Rules } from '../protocol.ts';
import { usePage } from './context.ts';
import { SaveBar } from './controls.tsx';
import { useAction } from './hooks.ts';

/** Follows the file until the user types. From then on the draft holds the revision that it started from. */
export function RulesEditor({ stored, refresh }: { stored: Rules; refresh: () => Promise<void> }): ReactNode {
  const { api, t } = usePage();
  const [draft, setDraft] = useState<Rules>();
  const action = useAction();
  const shown = draft ?? stored;

  const submit = (event: FormEvent): void => {
    event.preventDefault();
    action.run(async () => {
      const outcome = await api.saveRules({
        text: withLineEndingsOf(stored.text, shown.text),
        revision: shown.revision,
      });
      await refresh();
      if (outcome === 'conflict') throw new Error(t.rulesConflict);
      setDraft(undefined);
    });
  };

  return (
    <form className="stockade-card" aria-label={t.rules} onSubmit={submit}>
      <div className="stockade-row">
        <h3>{t.rules}</h3>
        <code className="stockade-hint">{printable(stored.path)}</code>
      </div>
      <p className="stockade-hint">{t.rulesHint}</p>
      <textarea
        aria-label={t.rules}
        rows={5}
        spellCheck={false}
        readOnly={action.state === 'busy'}
        value={shown.text}
        onChange={({ target }) => setDraft({ ...shown, text: target.value })}
      />
      <SaveBar action={action} changed={draft !== undefined} onDiscard={() => setDraft(undefined)} />
    </form>
  );
}

/** A text area turns every line ending into a newline. */
function withLineEndingsOf(original: string, edited: string): string {
  return original.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited;
}
