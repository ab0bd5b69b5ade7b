import type { JSX, TargetedEvent } from 'preact';
import type { Choices } from '../../../server/src/ide/panel/messages';
import { send, useAnswer } from './bridge';
import { listChoices, withMember } from '../../../server/src/ide/panel/choice-list';
import { Pane } from './pane';
import { withChoices, type Context } from './state';
import { Hosts } from './what-if-hosts';
import { Section, type Props } from './what-if-section';
import { Variables } from './what-if-variables';
import { Check, Select, Tool } from './widgets';

/** No call site has this id, since each has a `#`. */
const ALONE = 'alone';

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
        {options.groups.map(({ name }) => (
          <Check key={name} checked={chosen.includes(name)} onChange={(checked) => set(name, checked)}>
            {name}
          </Check>
        ))}
        <input type="text" aria-label="Another group" placeholder="Another group" spellcheck={false} onChange={add} />
      </div>
    </Section>
  );
}

const configured = (value: string | undefined): string | undefined => value && `${value}, as configured`;

function Run({ view, options, choices, choose }: Props): JSX.Element {
  const field = (
    label: string,
    key: 'name' | 'limit' | 'tasksFrom' | 'selinux' | 'arch' | 'ansible',
    values: readonly string[],
    otherwise: string,
  ): JSX.Element | false =>
    values.length > 0 && (
      <>
        <span aria-hidden="true">{label}</span>
        <Select
          label={label}
          value={choices[key] ?? ''}
          options={[['', configured(options.inherited[key]) ?? otherwise], ...values]}
          onChange={(value) => choose({ [key]: value || undefined })}
        />
      </>
    );
  const chooseCall = (value: string): void =>
    choose({
      alone: value === ALONE || (value !== '' && options.inherited.alone ? false : undefined),
      callSite: value === ALONE ? undefined : value || undefined,
    });
  return (
    <Section title="Run">
      <div class="fields">
        {field('Scenario', 'name', options.scenarios, 'none')}
        {field('Machines', 'limit', options.limits, 'none: a host for each system')}
        {field('Entry point', 'tasksFrom', options.entryPoints, 'that of the open file')}
        {view.kind === 'role' && (
          <>
            <span aria-hidden="true">Call site</span>
            <Select
              label="Call site"
              value={choices.alone ? ALONE : (choices.callSite ?? '')}
              options={[
                ['', configured(options.inherited.alone ? 'the role alone' : options.inherited.callSite) ?? 'the project’s first'],
                [ALONE, 'none: the role alone'],
                ...options.callSites,
              ]}
              onChange={chooseCall}
            />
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
    const chosen = choices[key] ?? options.inherited[key] ?? [];
    const set = (tags: readonly string[]): Choices => ({ [key]: tags.length > 0 || options.inherited[key]?.length ? tags : undefined });
    return (
      <div class="family-picker" role="group" aria-label={title}>
        <span>{title}</span>
        <div class="checks">
          {options.tags.map((tag) => (
            <Check key={tag} checked={chosen.includes(tag)} onChange={(checked) => choose(set(withMember(chosen, tag, checked)))}>
              {tag}
            </Check>
          ))}
        </div>
      </div>
    );
  };
  const { tags = options.inherited.tags, skipTags = options.inherited.skipTags } = choices;
  const inForce = listChoices({ tags, skipTags }).map(({ label }) => label);
  return (
    <Section title="Tags" note={inForce.join('; ') || `${options.tags.length} in the plan`} isOpen={false}>
      {row('Run only', 'tags')}
      {row('Skip', 'skipTags')}
    </Section>
  );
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
      {props ? (
        <>
          <Hosts key={view.target} {...props} />
          <Groups {...props} />
          <Variables {...props} />
          <Run {...props} />
          {options.tags.length > 0 && <Tags {...props} />}
        </>
      ) : (
        <p class="note">{error ?? 'Reading the conditions…'}</p>
      )}
    </Pane>
  );
}
