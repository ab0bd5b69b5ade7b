import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { send, useAnswer } from './bridge';
import { withMember } from '../../../server/src/ide/panel/choice-list';
import { Section, type Props } from './what-if-section';
import { Button, Check } from './widgets';

export function Hosts({ view, options, choices, choose }: Props): JSX.Element {
  const [wantsCover, setWantsCover] = useState(false);
  const cover = useAnswer('cover', wantsCover ? {} : undefined, view);
  const ids = cover.answer;
  const chosen =
    choices.hosts?.length && !choices.hosts.includes('all')
      ? choices.hosts
      : options.hosts.filter(({ shown }) => shown).map(({ id }) => id);
  const set = (some: readonly string[], isChosen: boolean): void => {
    const hosts = some.reduce((all, id) => withMember(all, id, isChosen), chosen);
    choose({ hosts: hosts.length > 0 ? hosts : undefined });
  };
  return (
    <Section title="Hosts" note={`${chosen.length} of ${options.hosts.length}`} isOpen={false}>
      <div class="buttons">
        <Button onClick={() => choose({ hosts: ['all'] })}>All</Button>
        <Button onClick={() => choose({ hosts: options.inherited.hosts && [] })}>The project’s</Button>
        <Button title="The few hosts that between them take every branch, as for a Molecule matrix" onClick={() => setWantsCover(true)}>
          Covering hosts
        </Button>
        <Button title="From the output of ansible HOST -m setup" onClick={() => send({ type: 'importHost' })}>
          Import a real host…
        </Button>
      </div>
      {wantsCover && (
        <p class="cover" role="status">
          {cover.isLoading
            ? 'Looking for the covering hosts…'
            : (cover.error ?? (
                <>
                  These {ids?.length} of {view.hosts.length} take every branch: <code>{ids?.join(', ')}</code>{' '}
                  <button type="button" class="link" onClick={() => choose({ hosts: ids })}>
                    Show only these
                  </button>
                  {' · '}
                  <button type="button" class="link" onClick={() => send({ type: 'copy', text: ids?.join('\n') ?? '' })}>
                    Copy
                  </button>
                </>
              ))}
        </p>
      )}
      {[...new Set(options.hosts.map(({ family }) => family))].map((family) => {
        const members = options.hosts.filter((host) => host.family === family);
        const count = members.filter(({ id }) => chosen.includes(id)).length;
        return (
          <div class="family-picker">
            <Check
              checked={count === members.length || (count > 0 && 'mixed')}
              onChange={(checked) =>
                set(
                  members.map(({ id }) => id),
                  checked,
                )
              }
            >
              {family}
              <span class="unseen"> family</span>
            </Check>
            <div class="checks">
              {members.map(({ id, title }) => (
                <Check key={id} title={title} checked={chosen.includes(id)} onChange={(checked) => set([id], checked)}>
                  {id}
                </Check>
              ))}
            </div>
          </div>
        );
      })}
    </Section>
  );
}
