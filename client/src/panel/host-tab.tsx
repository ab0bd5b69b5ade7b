import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { StepView } from '../../../server/src/ide/panel/messages';
import { open, useAnswer } from './bridge';
import { Search } from './matrix-tab';
import { matchesSearch } from './rows';
import type { Context } from './state';
import { rowAfterKey, scrollToRow, useViewport } from './viewport';
import { Message, Placeholder, Select, Tool, VerdictIcon } from './widgets';

const STEP_HEIGHT = 44;

type NumberedStep = StepView & { readonly number: number };

function Steps({ state, update, host, steps }: Context & { host: string; steps: readonly NumberedStep[] }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const selected = steps.findIndex(({ number }) => number === state.selection?.step);
  const focused = Math.max(0, selected);
  const { indexes, page } = useViewport(scroller, STEP_HEIGHT, steps.length, focused);
  useLayoutEffect(() => {
    scrollToRow(scroller.current, selected, STEP_HEIGHT);
    if (scroller.current?.contains(document.activeElement)) scroller.current.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
  }, [selected, state.pane]);
  const select = (step: NumberedStep | undefined, showWhy: boolean): void =>
    step && update({ selection: { matrix: 'tasks', row: step.row, host, step: step.number }, ...(showWhy ? { pane: 'why' } : {}) });
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = rowAfterKey(event, focused, steps.length, page - 1);
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) open(steps[focused]?.place, true);
    else if (event.key === 'Enter' || event.key === ' ') select(steps[focused], true);
    else if (next !== undefined) select(steps[next], false);
    else return;
    event.preventDefault();
  };
  return (
    <div ref={scroller} class="steps" role="listbox" aria-label={`The tasks of ${host} in run order`} tabIndex={-1} onKeyDown={onKeyDown}>
      <div class="steps-body" role="none" style={{ height: `${steps.length * STEP_HEIGHT}px` }}>
        {indexes.map((index) => {
          const step = steps[index];
          return step && (
            <div key={step.number} class={`step ${step.verdict}`} role="option" style={{ top: `${index * STEP_HEIGHT}px` }} tabIndex={index === focused ? 0 : -1}
              aria-selected={index === selected} aria-posinset={index + 1} aria-setsize={steps.length} aria-label={`${step.title}: ${step.verdict}. ${step.summary}`}
              onClick={() => select(step, true)} onDblClick={() => open(step.place, true)}>
              <span class="number">{step.number + 1}</span>
              <VerdictIcon standing={step.verdict} />
              <span class="text"><span class="label">{step.title}</span><span class="detail">{step.module}</span></span>
              <span class="summary">{step.verdict === 'runs' ? step.summary : <Message text={step.summary} />}</span>
            </div>
          );
        })}
      </div>
    </div>
  );
}

/** One host's plan in run order. */
export function HostTab(context: Context): JSX.Element {
  const { view, state, update } = context;
  const { search, hideSkipped } = state;
  const host = (view.hosts.find(({ id }) => id === state.host) ?? view.hosts[0])?.id ?? '';
  const { answer, error } = useAnswer('steps', { host }, view);
  const steps = useMemo(() => answer?.map((step, number) => ({ ...step, number }))
    .filter(({ title, module, summary, verdict }) => !(hideSkipped && verdict === 'skipped') && matchesSearch(search, title, module, summary)), [answer, search, hideSkipped]);
  const content = (): JSX.Element => {
    if (error !== undefined) return <Placeholder icon="error" title="This host cannot be shown"><p>{error}</p></Placeholder>;
    if (!steps) return <Placeholder icon="loading" title="Planning…" />;
    return steps.length > 0 ? <Steps {...context} host={host} steps={steps} /> : <Placeholder icon="filter" title={answer?.length ? 'No tasks match' : 'No tasks on this host'} />;
  };
  return (
    <>
      <div class="toolbar">
        <Select label="Host" value={host} options={view.hosts.map(({ id }) => id)} onChange={(id) => update({ host: id, selection: undefined })} />
        <Search state={state} update={update} label="Search tasks and arguments" />
        <Tool icon="eye-closed" text="Hide skipped" label="Hide skipped tasks" pressed={hideSkipped} onClick={() => update({ hideSkipped: !hideSkipped })} />
      </div>
      {content()}
    </>
  );
}
