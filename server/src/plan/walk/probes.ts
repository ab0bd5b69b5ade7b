import type { Host } from '../../catalog/hosts';
import { anyKeys } from '../../jinja/open-keys';
import type { Cause } from '../../jinja/unknown';
import { Dict, type Value } from '../../jinja/values';
import { COMMAND_MODULES, commandText } from './packages';

const OSTREE_MARKER = '/run/ostree-booted';

/** The result of a task that only looks at a release file, which the simulated host has. */
export function probe(host: Host, module: string, args: Dict, cause: Cause): [string, Value][] | undefined {
  if (COMMAND_MODULES.has(module)) {
    const command = commandText(args);
    const text = host.files.get((typeof command === 'string' && /^\s*(?:\/(?:usr\/)?bin\/)?cat\s+(\S+)\s*$/.exec(command)?.[1]) || '');
    if (text === undefined || args.has('creates') || args.has('removes')) return undefined;
    const trimmed = text.replace(/\n+$/, '');
    const lines = trimmed === '' ? [] : trimmed.split('\n');
    return [
      ['changed', true],
      ['rc', 0],
      ['stdout', module === 'raw' ? text : trimmed],
      ['stdout_lines', lines],
      ['stderr', ''],
      ['stderr_lines', []],
    ];
  }
  const path = args.get('path') ?? args.get('src') ?? args.get('dest') ?? args.get('name');
  if (typeof path !== 'string') return undefined;
  const text = host.files.get(path);
  if (module === 'slurp' && text !== undefined) {
    return [
      ['changed', false],
      ['content', Buffer.from(text).toString('base64')],
      ['encoding', 'base64'],
      ['source', path],
    ];
  }
  if (module !== 'stat' || (text === undefined && path !== OSTREE_MARKER)) return undefined;
  const exists = path === OSTREE_MARKER ? host.ostree : true;
  const stat = new Dict([['exists', exists]]);
  if (exists) stat.open = anyKeys(cause);
  return [
    ['changed', false],
    ['stat', stat],
  ];
}
