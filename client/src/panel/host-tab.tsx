import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { StepView } from '../../../server/src/ide/panel/messages';
import { open, useAnswer } from './bridge';
import { List, type ListItem } from './list';
import { Search } from './matrix-tab';
import { matchesSearch } from './rows';
import type { Context } from './state';
import { Message, Placeholder, Select, STOPPED, Tool, VerdictIcon } from './widgets';

const STEP_HEIGHT = 44;

type NumberedStep = StepView & { readonly number: number };

function stepItem({ number, verdict, title, module, summary, isStopped }: NumberedStep): ListItem {
  const content = (
    <>
      <span class="number">{number + 1}</span>
      <VerdictIcon standing={verdict} isStopped={isStopped} />
      <span class="text">
        <span class="label">{title}</span>
        <span class="detail">{module}</span>
      </span>
      <span class="summary">{verdict === 'runs' ? summary : <Message text={summary} />}</span>
    </>
  );
  return { class: `step ${verdict}`, label: `${title}: ${verdict}${isStopped ? STOPPED : ''}. ${summary}`, content };
}

function Steps({ state, update, host, steps }: Context & { host: string; steps: readonly NumberedStep[] }): JSX.Element {
  const onSelect = (index: number, isActivated: boolean): void => {
    const step = steps[index];
    if (step) update({ selection: { matrix: 'tasks', row: step.row, host, step: step.number }, pane: isActivated ? 'why' : state.pane });
  };
  return (
    <List
      label={`The tasks of ${host} in run order`}
      count={steps.length}
      itemHeight={STEP_HEIGHT}
      selected={steps.findIndex(({ number }) => number === state.selection?.step)}
      item={(index) => steps[index] && stepItem(steps[index])}
      onSelect={onSelect}
      onOpen={(index) => open(steps[index]?.place, true)}
    />
  );
}

/** One host's plan in run order. */
export function HostTab(context: Context): JSX.Element {
  const { view, state, update } = context;
  const { search, hideSkipped } = state;
  const host = (view.hosts.find(({ id }) => id === state.host) ?? view.hosts[0])?.id ?? '';
  const { answer, error } = useAnswer('steps', { host }, view);
  const steps = useMemo(
    () =>
      answer
        ?.map((step, number) => ({ ...step, number }))
        .filter(
          ({ title, module, summary, verdict }) => !(hideSkipped && verdict === 'skipped') && matchesSearch(search, title, module, summary),
        ),
    [answer, search, hideSkipped],
  );
  const content = (): JSX.Element => {
    if (error !== undefined)
      return (
        <Placeholder icon="error" title="This host cannot be shown">
          <p>{error}</p>
        </Placeholder>
      );
    if (!steps) return <Placeholder icon="loading" title="Planning…" />;
    return steps.length > 0 ? (
      <Steps {...context} host={host} steps={steps} />
    ) : (
      <Placeholder icon="filter" title={answer?.length ? 'No tasks match' : 'No tasks on this host'} />
    );
  };
  return (
    <>
      <div class="toolbar">
        <Select
          label="Host"
          value={host}
          options={view.hosts.map(({ id }) => id)}
          onChange={(id) => update({ host: id, selection: undefined })}
        />
        <Search state={state} update={update} label="Search tasks and arguments" />
        <Tool
          icon="eye-closed"
          text="Hide skipped"
          label="Hide skipped tasks"
          pressed={hideSkipped}
          onClick={() => update({ hideSkipped: !hideSkipped })}
        />
      </div>
      {content()}
    </>
  );
}
