import type { JSX } from 'preact';
import type { Choices, MatrixName, Offer, WhyView } from '../../../server/src/ide/panel/messages';
import { open, send, useAnswer } from './bridge';
import { withEntry } from '../../../server/src/ide/panel/choice-list';
import { focusContent } from './focus';
import { Pane } from './pane';
import { isHeading } from './rows';
import type { Context } from './state';
import { Action } from './why-action';
import { Clause } from './why-clause';
import {
  Button,
  Icon,
  Message,
  PlaceLink,
  Select,
  SeverityIcon,
  standingOf,
  Tool,
  VerdictIcon,
  verdictWord,
  type Standing,
} from './widgets';

function Assume({ offer, view, choices, ...context }: Context & { offer: Offer }): JSX.Element {
  const choose = (change: Choices): void => {
    context.choose(change);
    focusContent();
  };
  if (offer.kind === 'switch') {
    const groups = offer.groups.length > 0 ? [...view.groups, ...offer.groups] : choices.groups;
    const vars = offer.vars.reduce((all, [name, value]) => withEntry(all, name, value), choices.vars);
    return (
      <div class="offer">
        <Button onClick={() => choose({ groups, vars })}>Try it {offer.text}</Button>
      </div>
    );
  }
  if (offer.kind === 'condition') {
    const assume = (holds: boolean): void => choose({ assume: withEntry(choices.assume, offer.condition, holds) });
    return (
      <div class="offer">
        <span>
          Assume that <code>{offer.condition}</code> is
        </span>
        <Button onClick={() => assume(true)}>true</Button>
        <Button onClick={() => assume(false)}>false</Button>
      </div>
    );
  }
  return (
    <label class="offer">
      <span>
        Set <code>{offer.name}</code> to
      </span>
      <input
        type="text"
        placeholder="a value, as YAML"
        spellcheck={false}
        onChange={({ currentTarget: { value } }) => choose({ vars: withEntry(choices.vars, offer.name, value.trim() || undefined) })}
      />
    </label>
  );
}

/** A reason may also start with a name, whose case must stay. */
function asSentence(reason: string): string {
  return reason.replace(/^(?=(its?|not?|none|the|there|depends|an?)\b[^_])./, (letter) => letter.toUpperCase()).replace(/[^.]$/, '$&.');
}

function Reasons(context: Context & { why: WhyView; isPackage: boolean }): JSX.Element {
  const { stop, summary, place, clauses, findings, offers, action } = context.why;
  // A sentence that only restates the tree below it is noise.
  const isRestated = clauses.length > 0 && summary.startsWith('`');
  const told = findings.some(({ severity }) => severity === 'error') && context.why.verdict === 'fails';
  return (
    <>
      {stop && (
        <p class="finding">
          <Icon name="debug-stop" class="severity error" />
          <span>
            The run stops earlier, since {stop.event}: <Message text={stop.reason} /> <PlaceLink place={stop.place} />
          </span>
        </p>
      )}
      {findings.map(({ severity, message, rule, place: at }) => (
        <p class="finding">
          <SeverityIcon severity={severity} />
          <span>
            <span class="unseen">{severity}: </span>
            <Message text={message} /> <PlaceLink place={at} /> <span class="note">{rule}</span>
          </span>
        </p>
      ))}
      {!isRestated && !told && (
        <p class="sentence">
          <Message text={asSentence(summary)} /> {place && <PlaceLink place={place} />}
        </p>
      )}
      {clauses.length > 0 && (
        <ul class="clauses" aria-label="Conditions, which must all hold">
          {clauses.map((clause) => (
            <Clause clause={clause} />
          ))}
        </ul>
      )}
      {offers.map((offer) => (
        <Assume key={JSON.stringify(offer)} {...context} offer={offer} />
      ))}
      {action && <Action action={action} isPackage={context.isPackage} />}
    </>
  );
}

function predicateOf(standing: Standing, matrix: MatrixName, key: string, isStopped: boolean): string {
  if (isStopped && standing !== 'depends')
    return standing === 'fails' ? 'would fail' : matrix === 'tasks' ? 'would run' : `would be ${verdictWord('runs', matrix, key)}`;
  if (standing === 'depends') return matrix === 'tasks' ? 'may run' : `may be ${verdictWord('runs', matrix, key)}`;
  const word = verdictWord(standing, matrix, key);
  return word === 'runs' || word === 'fails' ? word : `is ${word}`;
}

export function WhyPane(context: Context): JSX.Element {
  const {
    view,
    state: { selection, merge, tab },
    update,
  } = context;
  const row = selection && view[selection.matrix].rows.find(({ key }) => key === selection.row);
  const index = view.hosts.findIndex(({ id }) => id === selection?.host);
  const subject =
    selection?.host !== undefined && row && !isHeading(row) && index >= 0 ? { ...selection, host: selection.host } : undefined;
  const { answer, error, isLoading } = useAnswer('why', subject, view);
  if (!subject || !row)
    return (
      <Pane {...context} label="Why" title="Why">
        <p class="note">Pick a cell to see why it has its verdict.</p>
      </Pane>
    );
  const column = merge && tab !== 'host' ? view[subject.matrix].merged.find(({ hosts }) => hosts.includes(index)) : undefined;
  const hosts = column?.hosts.flatMap((each) => view.hosts[each]?.id ?? []) ?? [subject.host];
  const standing = subject.step === undefined || !answer ? standingOf(row.cells.charAt(index)) : answer.verdict;
  const isStopped = subject.step === undefined ? row.stopped?.charAt(index) === 'x' : answer?.stop !== undefined;
  const title = (
    <>
      <VerdictIcon standing={standing} isStopped={isStopped} />
      <span class="subject" title={row.label}>
        {row.label}
      </span>
      <span class="predicate">{predicateOf(standing, subject.matrix, row.key, isStopped)} on</span>
      {hosts.length > 1 ? (
        <Select
          label="Host to explain"
          value={subject.host}
          options={hosts}
          onChange={(host) => update({ selection: { ...subject, host } })}
        />
      ) : (
        <span class="host">{subject.host}</span>
      )}
    </>
  );
  const tools = (
    <>
      {row.place && <Tool icon="go-to-file" label="Go to the line" onClick={() => open(row.place, true)} />}
      {answer?.expectation && (
        <Tool
          icon="beaker"
          label={`Write the expectation "${answer.expectation}"`}
          onClick={() => send({ type: 'expect', matrix: subject.matrix, row: row.key, hosts })}
        />
      )}
    </>
  );
  return (
    <Pane {...context} label="Why" title={title} tools={tools}>
      <div class="why" aria-live="polite" aria-busy={isLoading}>
        {error === undefined ? (
          answer && <Reasons {...context} why={answer} isPackage={row.kind === 'package'} />
        ) : (
          <p class="note">{error}</p>
        )}
      </div>
    </Pane>
  );
}
