import { describe, expect, it } from 'vitest';
import { startingPoint } from '../../client/src/panel/compare-sides';
import type { ComparisonView } from '../../server/src/ide/panel/messages';
import { openPanel } from './support';

const lines = ({ sections }: ComparisonView) =>
  sections.flatMap(({ title, groups }) =>
    groups.flatMap(({ changes }) =>
      changes.map(
        ({ change, label, detail }) =>
          `${title}: ${change} ${label}${detail.map((part) => (typeof part === 'string' ? part : part.code)).join('')}`,
      ),
    ),
  );

describe('a move', () => {
  const ROLE = `
    - { name: Install, apt: { name: software-properties-common } }
    - { name: Configure, template: { src: a.j2, dest: /etc/a } }
    - { name: Long, command: 'run ${'--flag '.repeat(60)}{{ ansible_facts.distribution_release }}' }
    - { name: Loose, ping: , when: suite }
    #- defaults/main.yml
    suite: '{{ ansible_facts.distribution_release }}-backports'
    #- templates/a.j2
    deb {{ suite }}
    #- .rolecast.yml
    hosts: [debian-12]
    ansible: '2.18'`;

  it('to a host that is not planned shows findings, files, variables, and long changes to their end', async () => {
    const { ask } = await openPanel(ROLE);
    const view = await ask('compare', { comparison: { of: 'hosts', before: 'debian-12', after: 'debian-13' } });
    expect(lines(view)).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^Newly breaks: breaks no-such-package/),
        'Files: changed /etc/a',
        expect.stringMatching(/^Arguments: changed Long.*bookworm.*→.*trixie/),
        expect.stringMatching(/^Variables: changed suite.*bookworm-backports.*trixie-backports/),
      ]),
    );
    expect(view.files).toEqual([{ dest: '/etc/a', before: 'deb bookworm-backports\n', after: 'deb trixie-backports\n' }]);
  });

  it.each([
    [['debian-12'], 'debian-12', 'debian-13'],
    [['debian-12', 'debian-13', 'debian-sid'], 'debian-12', 'debian-13'],
    [['arch', 'fedora-coreos', 'fedora-45'], 'fedora-44', 'fedora-45'],
  ])('of %j starts between two numbered releases', async (hosts, before, after) => {
    const { ask, view } = await openPanel(ROLE);
    expect(startingPoint('hosts', await view({ hosts }), await ask('options', {}))).toEqual({ of: 'hosts', before, after });
  });

  it('counts a failing task and its finding as one, and says where the finding is', async () => {
    const { ask } = await openPanel('- apt: { name: curl }');
    const view = await ask('compare', { comparison: { of: 'hosts', before: 'debian-12', after: 'rocky-9' } });
    expect([view.headline, view.sections[0]!.count]).toEqual(['1 thing newly breaks', 1]);
    expect(lines(view)).toContainEqual(expect.stringMatching(/^Newly breaks: breaks wrong-module.* \(tasks\/main.yml:1\)$/));
  });

  it('to another Ansible shows what breaks', async () => {
    const { ask } = await openPanel(ROLE);
    const view = await ask('compare', { comparison: { of: 'ansible', before: '2.18', after: '2.20' } });
    expect(lines(view)).toContainEqual(expect.stringMatching(/^Newly breaks: breaks Loose now fails/));
  });
});
