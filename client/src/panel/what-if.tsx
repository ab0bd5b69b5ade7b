import type { ComponentChildren, JSX, TargetedEvent } from 'preact';
import { useState } from 'preact/hooks';
import type { Choices, OptionsView, VariableOption } from '../../../server/src/ide/panel/messages';
import { ask, open, send, useAnswer } from './bridge';
import { listChoices, withEntry, withMember } from './choices';
import { Pane } from './pane';
import { matchesSearch } from './rows';
import { withChoices, type Context } from './state';
import { Button, Check, Icon, Select, Tool } from './widgets';

/** With more variables than this, there is a search box for them. */
const MAX_PLAIN_LIST = 10;
/** No call site has this id, since each has a line number. */
const ALONE = 'alone';

type Props = Context & { readonly options: OptionsView };

function Section({ title, note, isOpen = true, children }: { title: string; note?: string; isOpen?: boolean; children: ComponentChildren }): JSX.Element {
  const [expanded, setExpanded] = useState(isOpen);
  return (
    <details class="section" open={expanded} data-section={title} onToggle={(event) => setExpanded(event.currentTarget.open)}>
      <summary><Icon name="chevron-right" /><h3>{title}</h3><span class="detail">{note}</span></summary>
      <div class="section-body" role="group" aria-label={title}>{children}</div>
    </details>
  );
}

function Hosts({ view, options, choices, choose }: Props): JSX.Element {
  const [cover, setCover] = useState<{ ids?: readonly string[]; of?: number; error?: string }>();
  const chosen = choices.hosts && !choices.hosts.includes('all') ? choices.hosts : options.hosts.filter(({ shown }) => shown).map(({ id }) => id);
  const set = (ids: readonly string[], isChosen: boolean): void => {
    const hosts = ids.reduce((all, id) => withMember(all, id, isChosen), chosen);
    choose({ hosts: hosts.length > 0 ? hosts : undefined });
  };
  const findCover = (): unknown => ask('cover', {}, (reply) => setCover('error' in reply ? reply : { ids: reply.answer, of: view.hosts.length }));
  return (
    <Section title="Hosts" note={`${chosen.length} of ${options.hosts.length}`} isOpen={false}>
      <div class="buttons">
        <Button onClick={() => choose({ hosts: ['all'] })}>All</Button>
        <Button onClick={() => choose({ hosts: undefined })}>The project’s</Button>
        <Button title="The few hosts that between them take every branch, as for a Molecule matrix" onClick={findCover}>Covering hosts</Button>
        <Button title="From the output of ansible HOST -m setup" onClick={() => send({ type: 'importHost' })}>Import a real host…</Button>
      </div>
      {cover && (
        <p class="cover" role="status">
          {cover.error ?? <>These {cover.ids?.length} of {cover.of} take every branch: <code>{cover.ids?.join(', ')}</code>{' '}
            <button type="button" class="link" onClick={() => choose({ hosts: cover.ids })}>Show only these</button>{' · '}
            <button type="button" class="link" onClick={() => send({ type: 'copy', text: cover.ids?.join('\n') ?? '' })}>Copy</button></>}
        </p>
      )}
      {[...new Set(options.hosts.map(({ family }) => family))].map((family) => {
        const members = options.hosts.filter((host) => host.family === family);
        const count = members.filter(({ id }) => chosen.includes(id)).length;
        return (
          <div class="family-picker">
            <Check checked={count === members.length || (count > 0 && 'mixed')} onChange={(checked) => set(members.map(({ id }) => id), checked)}>{family}<span class="unseen"> family</span></Check>
            <div class="checks">{members.map(({ id, title }) => <Check key={id} title={title} checked={chosen.includes(id)} onChange={(checked) => set([id], checked)}>{id}</Check>)}</div>
          </div>
        );
      })}
    </Section>
  );
}

function Groups({ options, choices, choose }: Props): JSX.Element {
  const chosen = choices.groups ?? options.groups.filter(({ member }) => member).map(({ name }) => name);
  const set = (name: string, isMember: boolean): void => choose({ groups: withMember(chosen, name, isMember) });
  const add = ({ currentTarget: input }: TargetedEvent<HTMLInputElement>): void => {
    if (input.value.trim()) set(input.value.trim(), true);
    input.value = '';
  };
  return (
    <Section title="Groups" note="that the host is in">
      <div class="checks">
        {options.groups.map(({ name }) => <Check key={name} checked={chosen.includes(name)} onChange={(checked) => set(name, checked)}>{name}</Check>)}
        <input type="text" aria-label="Another group" placeholder="Another group" spellcheck={false} onChange={add} />
      </div>
    </Section>
  );
}

function Variable({ variable: { name, value, control, suggestions, place }, choices, choose }: Context & { variable: VariableOption }): JSX.Element {
  const chosen = choices.vars?.find(([each]) => each === name)?.[1];
  const set = (text: string): void => choose({ vars: withEntry(choices.vars, name, text === value || text === '' ? undefined : text) });
  const current = chosen ?? value ?? '';
  const list = `values-of-${name}`;
  return (
    <div class={`variable${chosen === undefined ? '' : ' changed'}`}>
      {control === 'switch' && value !== undefined ? <Check checked={current === 'true'} onChange={(checked) => set(String(checked))}>{name}</Check> : (
        <>
          <span class="name" title={name}>{name}</span>
          {control === 'switch' ? <Select label={name} value={current} options={[['', 'not set'], 'true', 'false']} onChange={set} /> : (
            <input key={current} type="text" aria-label={name} list={list} placeholder={value ?? 'not set'} defaultValue={chosen ?? ''} spellcheck={false} onChange={(event) => set(event.currentTarget.value.trim())} />
          )}
          {control === 'value' && <datalist id={list}>{suggestions.map((each) => <option value={each} />)}</datalist>}
        </>
      )}
      <span class="origin">{place && <Tool icon="go-to-file" label={`Go to ${name}`} onClick={() => open(place, true)} />}</span>
    </div>
  );
}

function Variables(props: Props): JSX.Element {
  const [search, setSearch] = useState('');
  const [showsAll, setShowsAll] = useState(false);
  const { variables } = props.options;
  const isCheck = ({ control, value }: VariableOption): number => Number(control === 'switch' && value !== undefined);
  const found = variables.filter(({ name }) => matchesSearch(search, name)).sort((a, b) => isCheck(b) - isCheck(a));
  const shown = showsAll ? found : found.slice(0, MAX_PLAIN_LIST);
  return (
    <Section title="Variables" note="that the conditions read">
      {variables.length === 0 && <p class="note">The conditions here read no variable that is yours to set.</p>}
      {variables.length > MAX_PLAIN_LIST && <input type="text" role="searchbox" aria-label="Search variables" placeholder={`Search ${variables.length} variables`} value={search} onInput={(event) => setSearch(event.currentTarget.value)} />}
      <div class="variables">{shown.map((variable) => <Variable key={variable.name} {...props} variable={variable} />)}</div>
      {shown.length < found.length && <button type="button" class="link" onClick={() => setShowsAll(true)}>Show {found.length - shown.length} more</button>}
    </Section>
  );
}

function Run({ view, options, choices, choose }: Props): JSX.Element {
  const field = (label: string, key: 'name' | 'tasksFrom' | 'selinux' | 'arch' | 'ansible', values: readonly string[], otherwise: string): JSX.Element | false => values.length > 0 && (
    <><span aria-hidden="true">{label}</span><Select label={label} value={choices[key] ?? ''} options={[['', otherwise], ...values]} onChange={(value) => choose({ [key]: value || undefined })} /></>
  );
  const chooseCall = (value: string): void => choose({ alone: value === ALONE || undefined, callSite: value === ALONE ? undefined : value || undefined });
  return (
    <Section title="Run">
      <div class="fields">
        {field('Scenario', 'name', options.scenarios, 'none')}
        {field('Entry point', 'tasksFrom', options.entryPoints, 'that of the open file')}
        {view.kind === 'role' && (
          <>
            <span aria-hidden="true">Call site</span>
            <Select label="Call site" value={choices.alone ? ALONE : (choices.callSite ?? '')} options={[['', 'the project’s first'], [ALONE, 'none: the role alone'], ...options.callSites]} onChange={chooseCall} />
          </>
        )}
        {field('Ansible', 'ansible', options.ansibleVersions, 'the project’s')}
        {field('SELinux', 'selinux', ['enforcing', 'permissive', 'disabled'], 'each host’s default')}
        {field('Architecture', 'arch', options.architectures, 'each host’s default')}
      </div>
    </Section>
  );
}

function Tags({ options, choices, choose }: Props): JSX.Element {
  const row = (title: string, key: 'tags' | 'skipTags'): JSX.Element => {
    const chosen = choices[key] ?? [];
    const set = (tags: readonly string[]): Choices => ({ [key]: tags.length > 0 ? tags : undefined });
    return (
      <div class="family-picker" role="group" aria-label={title}>
        <span>{title}</span>
        <div class="checks">{options.tags.map((tag) => <Check key={tag} checked={chosen.includes(tag)} onChange={(checked) => choose(set(withMember(chosen, tag, checked)))}>{tag}</Check>)}</div>
      </div>
    );
  };
  return <Section title="Tags" note={`${options.tags.length} in the plan`} isOpen={false}>{row('Run only', 'tags')}{row('Skip', 'skipTags')}</Section>;
}

export function WhatIfPane(context: Context): JSX.Element {
  const { view, update, choices } = context;
  const { answer: options, error } = useAnswer('options', {}, view);
  const tools = listChoices(choices).length > 0 && (
    <>
      <Tool icon="save" text="Save as scenario…" label="Save as a scenario" onClick={() => send({ type: 'saveScenario' })} />
      <Tool icon="discard" text="Reset" label="Reset all choices" onClick={() => update((state) => withChoices(state, view.target, {}))} />
    </>
  );
  const props = options && { ...context, options };
  return (
    <Pane {...context} label="What if" title={<span class="subject">What if</span>} tools={tools}>
      {props ? <><Hosts {...props} /><Groups {...props} /><Variables {...props} /><Run {...props} />{options.tags.length > 0 && <Tags {...props} />}</> : <p class="note">{error ?? 'Reading the conditions…'}</p>}
    </Pane>
  );
}
