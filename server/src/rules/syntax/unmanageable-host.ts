import type { Location } from '../../base/source';
import { canManage } from '../../catalog/hosts';
import { mapOf } from '../../model/values';
import { wordHosts } from '../engine/host-wording';
import type { RuleContext } from '../engine/context';
import type { Rule } from '../engine/rule';
import { isChecked } from '../../plan/query/setup';

/** Where the role claims its platforms; else the start of its tasks, or of the playbook. */
function placeOfClaim({ setup, project, role }: RuleContext): Location | undefined {
  const rootOf = (path: string | undefined): ReturnType<typeof project.load> => (path === undefined ? undefined : project.load(path));
  const platforms = mapOf(mapOf(rootOf(role?.entryFiles('meta')[0])?.root)?.get('galaxy_info'))?.entry('platforms')?.key;
  if (platforms && setup.hostSource === 'galaxy_info.platforms') return platforms;
  const root = rootOf(role ? role.entryFiles('tasks')[0] : setup.path)?.root;
  return root && { file: root.file, start: root.start, end: root.start + 1 };
}

export const unmanageableHost: Rule = {
  id: 'unmanageable-host',
  manual: {
    summary: "A claimed host whose Python is too old for the project's Ansible.",
    why: `
      No module runs there until a newer Python is installed. Unless the host was chosen by a flag, a setting or \`.rolecast.yml\`, it gets no
      other finding. If you run an older Ansible, name it in \`.rolecast.yml\` (\`ansible: "2.16"\`).`,
    falseAlarms: 'The host may have a newer Python beside that of the system.',
    bad: `
      - ping:
      #- meta/main.yml
      galaxy_info:
        platforms:
          - { name: EL, versions: ["7", "9"] }`,
    good: `
      - ping:
      #- meta/main.yml
      galaxy_info:
        platforms:
          - { name: EL, versions: ["9"] }`,
  },
  check(context) {
    const { setup } = context;
    const { hosts, semantics } = setup;
    const tooOld = hosts.filter((host) => !canManage(host, semantics));
    const location = tooOld.length > 0 ? placeOfClaim(context) : undefined;
    if (!location) return;
    const where = wordHosts(
      tooOld.map(({ id }) => id),
      hosts,
    );
    const isSkipped = tooOld.some((host) => !isChecked(setup, host));
    const message =
      `ansible-core ${semantics.version} needs Python ${semantics.minTargetPython.join('.')}, and the system's is older on ${where}` +
      `${isSkipped ? ', so nothing else is reported there' : ''}. Install a newer Python there, or name the Ansible that you run in \`.rolecast.yml\`.`;
    context.report({ location, severity: 'hint', message });
  },
};
