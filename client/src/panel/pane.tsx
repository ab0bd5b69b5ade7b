import type { ComponentChildren, JSX, TargetedPointerEvent } from 'preact';
import type { Context, Update } from './state';
import { Tool } from './widgets';
import { focusContent } from './focus';

const [MIN_SHARE, MAX_SHARE, KEY_STEP] = [0.15, 0.85, 0.05];

export function closePane(update: Update): void {
  update({ pane: undefined });
  focusContent();
}

function Sash({ state: { shares, pane = 'why' }, update }: Context): JSX.Element {
  const paneShare = shares[pane];
  const resize = (share: number): void => update({ shares: { ...shares, [pane]: Math.max(MIN_SHARE, Math.min(MAX_SHARE, share)) } });
  const onPointerMove = ({ currentTarget: sash, pointerId, clientX, clientY }: TargetedPointerEvent<HTMLElement>): void => {
    const box = sash.closest('.split')?.getBoundingClientRect();
    if (box && sash.hasPointerCapture(pointerId))
      resize(sash.clientWidth > sash.clientHeight ? (box.bottom - clientY) / box.height : (box.right - clientX) / box.width);
  };
  const onKeyDown = ({ key }: KeyboardEvent): void =>
    void (key.startsWith('Arrow') && resize(paneShare + (/Up|Left/.test(key) ? KEY_STEP : -KEY_STEP)));
  return (
    <div
      class="sash"
      role="separator"
      tabIndex={0}
      aria-label="Size of the pane"
      aria-valuenow={Math.round(paneShare * 100)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    />
  );
}

/** Below the matrix in a narrow panel, and beside it in a wide one. */
export function Pane(
  context: Context & { label: string; title: ComponentChildren; tools?: ComponentChildren; children: ComponentChildren },
): JSX.Element {
  const { state, update, label, title, tools, children } = context;
  return (
    <aside class="pane" aria-label={label} style={{ flexBasis: `${state.shares[state.pane ?? 'why'] * 100}%` }}>
      <header>
        <h2>{title}</h2>
        {tools}
        <Tool icon="close" label={`Close ${label}`} onClick={() => closePane(update)} />
      </header>
      <div class="pane-body">{children}</div>
      <Sash {...context} />
    </aside>
  );
}
