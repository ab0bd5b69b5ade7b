import type { Host } from '../../catalog/hosts';
import type { RuleContext } from '../engine/context';
import type { Severity } from '../engine/rule';

// To be deleted with their last callers: `engine/severity.ts` decides whether a host was meant.

export const isGuessed: (context: RuleContext) => boolean = () => false;

export function onClaimed(_context: RuleContext, _host: Host, _by: 'os_family' | 'distribution', severity: Severity): Severity {
  return severity;
}
