import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Choices, MatrixName, PlanView, View } from '../../../server/src/ide/panel/messages';
import { listen, send } from './bridge';
import { listChoices, withMember } from '../../../server/src/ide/panel/choice-list';
import { CompareTab } from './compare-tab';
import { Header } from './header';
import { HostTab } from './host-tab';
import { MatrixTab } from './matrix-tab';
import { closePane } from './pane';
import { ancestorsOf, foldRows, rowAtLine } from './rows';
import { choicesFor, useStoredState, withChoices, type Context, type State, type Tab, type Update } from './state';
import { useView } from './use-view';
import { WhatIfPane } from './what-if';
import { WhyPane } from './why';
import { Button, Home, Message, Placeholder } from './widgets';
import { SystemsTab } from './systems-tab';

const tabOf = ({ tab }: State, view: PlanView): Tab => tab ?? (view.packages.rows.length > 0 ? 'packages' : 'tasks');

/** Selects the row at the editor's cursor, in the other matrix if need be, and unfolds the way to it. */
function followCursor(state: State, view: PlanView, { path, line }: { path: string; line: number }): Partial<State> | undefined {
  const tab = tabOf(state, view);
  const order: MatrixName[] = tab === 'packages' ? ['packages', 'tasks'] : tab === 'tasks' ? ['tasks', 'packages'] : [];
  for (const matrix of order) {
    const { rows } = view[matrix];
    const row = rowAtLine(rows, path, line);
    if (!row) continue;
    let { toggled } = state;
    for (const { key } of ancestorsOf(rows, row).reverse()) {
      if (foldRows(rows, new Set(toggled), false).some((each) => each.row.key === key && each.expanded === false))
        toggled = withMember(toggled, key, !toggled.includes(key));
    }
    return { tab: matrix, toggled, selection: { matrix, row: row.key, host: state.selection?.host } };
  }
  const matrix = order.find((each) => view[each].rows.some(({ place }) => place?.path === path));
  return matrix && matrix !== tab ? { tab: matrix, selection: undefined } : undefined;
}

function Plan(context: Context): JSX.Element {
  const { view, state, update } = context;
  const tab = tabOf(state, view);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key === 'Escape') closePane(update);
      const isFind = event.ctrlKey || event.metaKey ? event.key === 'f' : event.key === '/' && !(event.target instanceof HTMLInputElement);
      if (!isFind) return;
      event.preventDefault();
      document.querySelector<HTMLElement>('.search input')?.focus();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  return (
    <Home.Provider value={view}>
      <Header {...context} tab={tab} />
      <div class="split">
        <div class="content" id="content" role="tabpanel" aria-labelledby={`tab-${tab}`}>
          {tab === 'host' ? (
            <HostTab {...context} />
          ) : tab === 'compare' ? (
            <CompareTab {...context} />
          ) : tab === 'systems' ? (
            <SystemsTab {...context} />
          ) : (
            <MatrixTab {...context} matrix={tab} />
          )}
        </div>
        {state.pane === 'why' && <WhyPane {...context} />}
        {state.pane === 'whatIf' && <WhatIfPane {...context} />}
      </div>
    </Home.Provider>
  );
}

function NoPlan({
  view,
  state,
  update,
  retry,
}: {
  view: Exclude<View, PlanView> | undefined;
  state: State;
  update: Update;
  retry: () => void;
}): JSX.Element {
  if (!view) return <Placeholder icon="loading" title="Planning…" />;
  if (view.state === 'empty') {
    return (
      <Placeholder icon="table" title="See what a role does on every system">
        <p>Open a file of an Ansible role, or a playbook. Its packages and tasks appear here, host by host, and follow your edits.</p>
        <Button onClick={() => send({ type: 'browse' })}>Pick a role…</Button>
      </Placeholder>
    );
  }
  const { target = '' } = view;
  const choices = choicesFor(state, target);
  return (
    <Placeholder icon="error" title="This cannot be planned">
      <p>
        <Message text={view.message} />
      </p>
      <div class="buttons">
        {listChoices(choices).map(({ label, undo }) => (
          <Button onClick={() => update(withChoices(state, target, { ...choices, ...undo }))}>Take back: {label}</Button>
        ))}
        <Button onClick={retry}>Try again</Button>
        {state.pinned && <Button onClick={() => send({ type: 'pin', pinned: false })}>Follow the editor</Button>}
      </div>
    </Placeholder>
  );
}

export function App(): JSX.Element {
  const [state, update] = useStoredState();
  const [revision, setRevision] = useState(0);
  const [cursor, setCursor] = useState<{ path: string; line: number }>();
  const { view, isLoading, isOfAnotherFile } = useView(state, revision);
  const plan = view?.state === 'ready' ? view : undefined;
  const latest = useRef(plan);
  latest.current = plan;
  const refresh = (): void => setRevision((before) => before + 1);
  const rechoose = (change: (choices: Choices, view: PlanView) => Choices): void =>
    update((now) =>
      latest.current ? withChoices(now, latest.current.target, change(choicesFor(now, latest.current.target), latest.current)) : {},
    );

  useLayoutEffect(() => {
    const stop = listen((message) => {
      if (message.type === 'cursor') setCursor(message);
      if (message.type === 'scenarioSaved') rechoose(() => ({ name: message.name }));
      if (message.type === 'hostsImported')
        rechoose((choices) => ({
          ...choices,
          hosts: choices.hosts?.length ? [...new Set([...choices.hosts, ...message.ids])] : choices.hosts,
        }));
      if (message.type !== 'follow') return;
      update({ uri: message.uri, pinned: message.pinned });
      refresh();
    });
    send({ type: 'ready' });
    return stop;
  }, []);

  // The cursor may move before the plan of its file is there, so it waits for one that has its line.
  useEffect(() => {
    const change = plan && cursor && followCursor(state, plan, cursor);
    if (change) update(change);
    if (change || !isLoading) setCursor(undefined);
  }, [cursor, plan, isLoading]);

  const choose = (change: Choices): void => rechoose((choices) => ({ ...choices, ...change }));
  return (
    <main aria-busy={isLoading}>
      {isLoading && <div class="progress" role="progressbar" aria-label="Planning" />}
      {view?.state === 'ready' ? (
        <Plan view={view} state={state} update={update} choices={choicesFor(state, view.target)} choose={choose} />
      ) : (
        <NoPlan view={view} state={state} update={update} retry={refresh} />
      )}
      {isOfAnotherFile && (
        <div class="waiting">
          <Placeholder icon="loading" title="Planning…" />
        </div>
      )}
    </main>
  );
}
