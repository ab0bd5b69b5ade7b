import { InputError } from '../base/errors';
import { factsFor, textFact } from '../catalog/hosts';
import { NEWEST_ANSIBLE, semanticsFor } from '../catalog/semantics';
import { availableHosts } from '../plan/query/setup';
import { projectFor } from '../project/project';
import { Workspace } from '../project/workspace';
import { oneOf, parseFlags, type Command } from './command';
import { columns } from './terminal-text';

const SHOWN_FACTS = ['os_family', 'distribution', 'distribution_version', 'pkg_mgr'];

export const hosts: Command = (args, terminal) => {
  const { values, positionals } = parseFlags(args, {
    format: { type: 'string', default: 'text' },
    ansible: { type: 'string', default: NEWEST_ANSIBLE },
  });
  const format = oneOf('format', values.format, ['text', 'json']);
  if (positionals.length > 0) throw new InputError(`"rolecast hosts" takes no argument, and got "${positionals[0]}".`);
  const semantics = semanticsFor(values.ansible);
  const all = availableHosts(projectFor(new Workspace(terminal.fileSystem), terminal.cwd)).map((host) => ({
    id: host.id,
    title: host.title,
    endOfSupport: host.endOfSupport ?? null,
    facts: factsFor(host, semantics),
  }));
  if (format === 'json') terminal.out(`${JSON.stringify({ version: 1, hosts: all })}\n`);
  else
    terminal.out(
      columns([
        ['id', 'title', ...SHOWN_FACTS, 'end of support'],
        ...all.map(({ id, title, endOfSupport, facts }) => [
          id,
          title,
          ...SHOWN_FACTS.map((name) => textFact(facts, name)),
          endOfSupport ?? '',
        ]),
      ]),
    );
  return 0;
};
