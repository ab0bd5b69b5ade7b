import type { JSX, TargetedKeyboardEvent } from 'preact';
import { useState } from 'preact/hooks';
import type { Circumstance, Notice } from '../../../server/src/ide/panel/messages';
import { send } from './bridge';
import { listChoices } from '../../../server/src/ide/panel/choice-list';
import { isHeading } from './rows';
import type { Context, Tab } from './state';
import { Icon, Message, PlaceLink, Tool } from './widgets';

const TABS: readonly (readonly [Tab, string])[] = [
  ['packages', 'Packages'],
  ['tasks', 'Tasks'],
  ['host', 'One host'],
  ['compare', 'Compare'],
  ['systems', 'Systems'],
];
const NOTICE_ICONS = { stale: 'history', error: 'error', info: 'info' };
const SECTIONS = { hosts: 'Hosts', groups: 'Groups', ansible: 'Run', callSite: 'Run' };
const SECTION_PATIENCE_FRAMES = 120;

/** The section is drawn once the server has said what can be chosen. */
function revealSection(title: string, frames = SECTION_PATIENCE_FRAMES): void {
  const section = document.querySelector<HTMLDetailsElement>(`[data-section="${title}"]`);
  if (!section) return void (frames > 0 && requestAnimationFrame(() => revealSection(title, frames - 1)));
  section.open = true;
  // scrollIntoView would also shift the frame that VS Code puts around the panel.
  section.parentElement?.scrollTo({ top: section.offsetTop });
  section.querySelector('summary')?.focus({ preventScroll: true });
}

function CircumstanceLink({ circumstance: { topic, text, source }, update }: Context & { circumstance: Circumstance }): JSX.Element {
  const change = (): void => {
    update({ pane: 'whatIf' });
    revealSection(SECTIONS[topic]);
  };
  return (
    <li>
      <button type="button" title="Change this" onClick={change}>
        {text}
        {source && <span class="source"> ({source})</span>}
      </button>
    </li>
  );
}

function Notices({ notices }: { notices: readonly Notice[] }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <div class="notices" role="status">
      {notices.slice(0, showsAll ? undefined : 1).map(({ kind, message, place }, index) => (
        <p class={`notice ${kind}`}>
          <Icon name={NOTICE_ICONS[kind]} />
          <span>
            <Message text={message} /> {place && <PlaceLink place={place} />}
          </span>
          {index === 0 && notices.length > 1 && (
            <button type="button" class="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
              {showsAll ? 'less' : `${notices.length - 1} more`}
            </button>
          )}
        </p>
      ))}
    </div>
  );
}

function Tabs({ view, update, tab }: Context & { tab: Tab }): JSX.Element {
  const show = (name: Tab): void =>
    update(({ pane, selection, host }) => ({ tab: name, pane: pane === 'why' ? undefined : pane, host: selection?.host ?? host }));
  const onKeyDown = ({ key, currentTarget }: TargetedKeyboardEvent<HTMLElement>): void => {
    const step = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? TABS.length - 1 : 0;
    const next = currentTarget.children[(TABS.findIndex(([name]) => name === tab) + step) % TABS.length];
    if (step === 0 || !(next instanceof HTMLElement)) return;
    next.focus();
    next.click();
  };
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {TABS.map(([name, title]) => (
        <button
          type="button"
          role="tab"
          id={`tab-${name}`}
          aria-controls="content"
          aria-selected={name === tab}
          tabIndex={name === tab ? 0 : -1}
          onClick={() => show(name)}
        >
          {title}
          {(name === 'packages' || name === 'tasks') && (
            <span class="badge">{view[name].rows.filter((row) => !isHeading(row)).length}</span>
          )}
        </button>
      ))}
    </div>
  );
}

export function Header(context: Context & { tab: Tab }): JSX.Element {
  const {
    view,
    state: { pinned, pane },
    update,
    choices,
    choose,
  } = context;
  const chosen = listChoices(choices);
  return (
    <header class="top">
      <div class="title">
        <h1>
          {view.title}
          <span class="detail">
            {view.kind}
            {view.entryPoint !== undefined && view.entryPoint !== 'main' && `, from ${view.entryPoint}`}
          </span>
        </h1>
        <Tool
          icon="settings"
          text="What if"
          label="What if"
          pressed={pane === 'whatIf'}
          onClick={() => update({ pane: pane === 'whatIf' ? undefined : 'whatIf' })}
        />
        <Tool
          icon={pinned ? 'pinned' : 'pin'}
          label="Pin this plan, rather than follow the editor"
          pressed={pinned}
          onClick={() => send({ type: 'pin', pinned: !pinned })}
        />
      </div>
      <ul class="circumstances" aria-label="What is planned">
        {view.circumstances.map((circumstance) => (
          <CircumstanceLink {...context} circumstance={circumstance} />
        ))}
        {Boolean(view.unchecked) && (
          <li>
            <button type="button" title="Show what was left out" onClick={() => update({ tab: 'systems', pane: undefined })}>
              {view.unchecked} {view.unchecked === 1 ? 'part' : 'parts'} not checked
            </button>
          </li>
        )}
      </ul>
      {chosen.length > 0 && (
        <ul class="chips" aria-label="Your choices">
          {chosen.map(({ label, undo }) => (
            <li key={label}>
              <span title={label}>{label}</span>
              <Tool icon="close" label={`Take back: ${label}`} onClick={() => choose(undo)} />
            </li>
          ))}
        </ul>
      )}
      <Notices notices={view.notices} />
      <Tabs {...context} />
    </header>
  );
}
