import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { VariableOption } from '../../../server/src/ide/panel/messages';
import { open } from './bridge';
import { withEntry } from '../../../server/src/ide/panel/choice-list';
import { matchesSearch } from './rows';
import type { Context } from './state';
import { Section, type Props } from './what-if-section';
import { Check, Select, Tool } from './widgets';

/** With more variables than this, there is a search box for them. */
const MAX_PLAIN_LIST = 10;

function Variable({
  variable: { name, value, control, suggestions, place },
  choices,
  choose,
}: Context & { variable: VariableOption }): JSX.Element {
  const chosen = choices.vars?.find(([each]) => each === name)?.[1];
  const set = (text: string): void => choose({ vars: withEntry(choices.vars, name, text === value || text === '' ? undefined : text) });
  const current = chosen ?? value ?? '';
  const input = useRef<HTMLInputElement>(null);
  // Only a new choice replaces the text, and not every new plan, which may come while it is typed.
  useLayoutEffect(() => void (input.current && (input.current.value = chosen ?? '')), [chosen, control]);
  const list = `values-of-${name}`;
  return (
    <div class={`variable${chosen === undefined ? '' : ' changed'}`}>
      {control === 'switch' && value !== undefined ? (
        <Check checked={current === 'true'} onChange={(checked) => set(String(checked))}>
          {name}
        </Check>
      ) : (
        <>
          <span class="name" title={name}>
            {name}
          </span>
          {control === 'switch' ? (
            <Select label={name} value={current} options={[['', 'not set'], 'true', 'false']} onChange={set} />
          ) : (
            <input
              ref={input}
              type="text"
              aria-label={name}
              list={list}
              placeholder={value ?? 'not set'}
              spellcheck={false}
              onChange={(event) => set(event.currentTarget.value.trim())}
            />
          )}
          {control === 'value' && (
            <datalist id={list}>
              {suggestions.map((each) => (
                <option value={each} />
              ))}
            </datalist>
          )}
        </>
      )}
      <span class="origin">{place && <Tool icon="go-to-file" label={`Go to ${name}`} onClick={() => open(place, true)} />}</span>
    </div>
  );
}

export function Variables(props: Props): JSX.Element {
  const [search, setSearch] = useState('');
  const [showsAll, setShowsAll] = useState(false);
  const { variables } = props.options;
  const isCheck = ({ control, value }: VariableOption): number => Number(control === 'switch' && value !== undefined);
  const found = variables.filter(({ name }) => matchesSearch(search, name)).sort((a, b) => isCheck(b) - isCheck(a));
  const shown = showsAll ? found : found.slice(0, MAX_PLAIN_LIST);
  return (
    <Section title="Variables" note="that the conditions read">
      {variables.length === 0 && <p class="note">The conditions here read no variable that is yours to set.</p>}
      {variables.length > MAX_PLAIN_LIST && (
        <input
          type="text"
          role="searchbox"
          aria-label="Search variables"
          placeholder={`Search ${variables.length} variables`}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <div class="variables">
        {shown.map((variable) => (
          <Variable key={variable.name} {...props} variable={variable} />
        ))}
      </div>
      {shown.length < found.length && (
        <button type="button" class="link" onClick={() => setShowsAll(true)}>
          Show {found.length - shown.length} more
        </button>
      )}
    </Section>
  );
}
