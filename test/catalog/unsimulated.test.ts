import { describe, expect, it } from 'vitest';
import { SourceFile } from '../../server/src/base/source';
import { playsOf } from '../../server/src/model/playbook';
import { unsimulatedPlay } from '../../server/src/model/unsimulated';
import { parseYaml } from '../../server/src/yaml/parse';

function platformOf(keywords, inventory = {}) {
  const [play] = playsOf(parseYaml(new SourceFile('/site.yml', `- { hosts: all, ${keywords} }`)).root);
  return play.kind === 'play' ? unsimulatedPlay(play, (name) => inventory[name])?.platform : 'no play';
}

describe('plays that are not simulated', () => {
  it.each([
    ['connection: winrm', 'Windows'],
    ['connection: ansible.netcommon.network_cli', 'network devices'],
    ['vars: { ansible_network_os: cisco.ios.ios }', 'network devices'],
    ['tasks: [{ block: [{ win_ping: }] }]', 'Windows'],
    ['tasks: [{ cisco.ios.ios_facts: }]', 'network devices'],
    ['tasks: [{ ansible.windows.win_ping: , when: is_windows }]', undefined],
    ['tasks: [{ microsoft.ad.user: { name: a }, delegate_to: dc1 }]', undefined],
    ['tasks: [{ acme.tools.win_prize: }]', undefined],
    ['connection: ssh', undefined],
  ])('%s', (keywords, platform) => expect(platformOf(keywords)).toBe(platform));

  it('reads the inventory', () => expect(platformOf('tasks: []', { ansible_shell_type: 'powershell' })).toBe('Windows'));
});
