import type { ReactNode } from 'react';
import { usePage } from './context.ts';
import type { Action } from './hooks.ts';

export function Failure({ action: { state } }: { action: Action }): ReactNode {
  return (
    typeof state === 'object' && (
      <p className="stockade-error" role="alert">
        {state.error}
      </p>
    )
  );
}

/** The foot of a form. `changed` says whether there is anything to save. */
export function SaveBar({
  action,
  changed,
  onDiscard,
}: {
  action: Action;
  changed: boolean;
  onDiscard: () => void;
}): ReactNode {
  const { t } = usePage();
  const disabled = !changed || action.state === 'busy';
  const discard = (): void => {
    action.reset();
    onDiscard();
  };
  return (
    <>
      <Failure action={action} />
      <div className="stockade-row stockade-actions">
        <span role="status" className="stockade-hint">
          {action.state === 'done' && !changed && t.saved}
        </span>
        <button type="button" disabled={disabled} onClick={discard}>
          {t.discard}
        </button>
        <button type="submit" disabled={disabled}>
          {t.save}
        </button>
      </div>
    </>
  );
}
