import { perObject } from '../../base/cache';
import { relativePath } from '../../base/paths';
import { textFact, type Host } from '../../catalog/hosts';
import type { RuleContext } from '../context';
import { atMost } from '../findings';
import type { Severity } from '../rule';

// A role that lists no platforms is checked on hosts that are only guessed. That it leaves one of those out may be just what its author meant.

const squeezed = (text: string): string => text.toLowerCase().replace(/[^a-z\n]/g, '');

/** The target's file names and its YAML without comments and URLs. */
const wordingOf = perObject(({ documents, project }: RuleContext) =>
  squeezed(
    documents
      .map(
        ({ file }) => `${relativePath(project.root, file.path).replace(/.*\/(?=\w+\/)/, '')}\n${file.text.replace(/#.*|https?:\S+/g, '')}`,
      )
      .join('\n'),
  ),
);

export function isGuessed({ setup }: RuleContext): boolean {
  return setup.hostSource === 'mainstream releases' || setup.hostSource === 'the systems that the project names';
}

/** `by` is what the target must name for the host to be meant: its family, where the whole family fails, or else its distribution. */
export function onClaimed(context: RuleContext, host: Host, by: 'os_family' | 'distribution', severity: Severity): Severity {
  if (!isGuessed(context)) return severity;
  const { setup } = context;
  const isNamed = (name: string): boolean => name !== '' && wordingOf(context).includes(squeezed(name));
  if (setup.hostSource === 'mainstream releases') return 'hint';
  // The roles of one playbook run on the same hosts.
  if (by === 'os_family' && (setup.callSite || !setup.role || isNamed(textFact(host.facts, 'os_family')))) return severity;
  // "Arch" is also in "archive" and "architecture".
  return isNamed(textFact(host.facts, 'distribution')) || (host.product !== 'Arch' && isNamed(host.product))
    ? atMost(severity, 'warning')
    : 'hint';
}
