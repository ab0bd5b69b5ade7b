import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { OptionsView } from '../../../server/src/ide/panel/messages';
import type { Context } from './state';
import { Icon } from './widgets';

export type Props = Context & { readonly options: OptionsView };

export function Section({
  title,
  note,
  isOpen = true,
  children,
}: {
  title: string;
  note?: string;
  isOpen?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  const [expanded, setExpanded] = useState(isOpen);
  return (
    <details class="section" open={expanded} data-section={title} onToggle={(event) => setExpanded(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron-right" />
        <h3>{title}</h3>
        <span class="detail">{note}</span>
      </summary>
      <div class="section-body" role="group" aria-label={title}>
        {children}
      </div>
    </details>
  );
}
