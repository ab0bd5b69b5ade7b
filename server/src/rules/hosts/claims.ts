import { cached, perObject } from '../../base/cache';
import { relativePath } from '../../base/paths';
import { textFact, type Host } from '../../catalog/hosts';
import { callSitesIn } from '../../project/call-sites';
import { hostsNamedIn, isGuess } from '../../project/claimed-hosts';
import type { Role } from '../../project/role';
import type { RuleContext } from '../engine/context';
import { atMost } from '../engine/findings';
import type { Severity } from '../engine/rule';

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
  return isGuess(setup.hostSource);
}

export const isCommonFamily = (family: string): boolean => /^(Debian|RedHat|Suse)$/.test(family);

const answersOf = perObject<RuleContext, Map<string, boolean>>(() => new Map());

/** The roles of one playbook run on the same hosts. But one role that was written for more systems does not bring a rare one into it. */
function isPlaybookFor({ project, setup }: RuleContext, family: string): boolean {
  const playbook = setup.role ? setup.callSite?.playbook : setup.path;
  if (playbook === undefined) return false;
  const namesIt = (paths: readonly string[]): boolean => hostsNamedIn(project, paths).some(({ facts }) => facts.os_family === family);
  if (namesIt([playbook])) return true;
  const naming = new Set<Role>();
  for (const { role, hops } of callSitesIn(project, playbook)) {
    if (namesIt([...role.yamlFiles, ...hops.map(({ item }) => item.node.file.path)])) naming.add(role);
    if (naming.size >= (isCommonFamily(family) ? 1 : 2)) return true;
  }
  return false;
}

/** `by` is what the target must name for the host to be meant: its family, where the whole family fails, or else its distribution. */
export function onClaimed(context: RuleContext, host: Host, by: 'os_family' | 'distribution', severity: Severity): Severity {
  if (!isGuessed(context)) return severity;
  const { setup } = context;
  const isNamed = (name: string): boolean => name !== '' && wordingOf(context).includes(squeezed(name));
  if (setup.hostSource === 'mainstream releases') return 'hint';
  const family = textFact(host.facts, 'os_family');
  if (by === 'os_family' && (isNamed(family) || cached(answersOf(context), family, () => isPlaybookFor(context, family)))) return severity;
  // "Arch" is also in "archive" and "architecture".
  return isNamed(textFact(host.facts, 'distribution')) || (host.product !== 'Arch' && isNamed(host.product))
    ? atMost(severity, 'warning')
    : 'hint';
}
