import { describe, test } from 'vitest';
import { noSuchPamModule } from '../../../server/src/rules/names/no-such-pam-module';
import { NAME_RULES } from '../../../server/src/rules/names/rules';
import { checker } from '../harness';

const check = checker(...NAME_RULES);
const on = (...hosts: string[]) => ({ hosts });
const both = on('debian-12', 'rocky-9');

describe('sysctl keys', () => {
  const KEY = 'kernel.unprivileged_userns_clone';

  test.each([
    `- sysctl: { name: ${KEY}, value: 1 }`,
    `- sysctl: { name: ${KEY}, value: 1, reload: false, sysctl_set: true }`,
    `- sysctl: { name: "{{ item }}", value: 1 }\n  loop: [vm.swappiness, ${KEY}]`,
    `- command: sysctl -w ${KEY}=1`,
    `- template: { src: a.j2, dest: /etc/sysctl.d/a.conf }\n- command: sysctl -p /etc/sysctl.d/a.conf\n#- templates/a.j2\nvm.swappiness = 1\n${KEY} = 1`,
  ])('%s', (tasks) => check(tasks, both, [{ at: KEY, hosts: ['rocky-9'], severity: 'warning' }]));

  test.each([
    `- sysctl: { name: ${KEY}, value: 1, ignoreerrors: true }`,
    `- sysctl: { name: ${KEY}, value: 1, reload: false }`,
    `- sysctl: { name: ${KEY}, state: absent }`,
    `- sysctl: { name: ${KEY}, value: 1 }\n  ignore_errors: true`,
    `- stat: { path: /proc/sys/kernel/unprivileged_userns_clone }\n  register: key\n- sysctl: { name: ${KEY}, value: 1 }\n  when: key.stat.exists`,
    `- command: sysctl -e -w ${KEY}=1`,
    `- copy: { content: "${KEY} = 1", dest: /etc/sysctl.d/a.conf }`,
    `- command: sysctl -p /etc/sysctl.d/a.conf\n- copy: { content: "${KEY} = 1", dest: /etc/sysctl.d/a.conf }`,
  ])('not %s', (tasks) => check(tasks, both, []));

  test('go by the release', () =>
    check('- sysctl: { name: kernel.sched_migration_cost_ns, value: 1 }', on('debian-11', 'debian-12'), [
      { hosts: ['debian-12'], message: 'Linux 5.13' },
    ]));

  test('get their new name', () =>
    check('- sysctl: { name: net.ipv4.ip_conntrack_max, value: 1 }', both, [{ fixed: 'name: net.netfilter.nf_conntrack_max' }]));

  describe('of a module', () => {
    const SET = '- sysctl: { name: net.bridge.bridge-nf-call-iptables, value: 1 }';
    const LIST = '- copy: { content: "overlay\\nbr_netfilter\\n", dest: /etc/modules-load.d/k8s.conf }';

    test.each([
      [`${SET}\n- modprobe: { name: br_netfilter }`, 'which is later'],
      [`${SET}\n- command: modprobe br-netfilter`, 'which is later'],
      [`${LIST}\n${SET}`, 'at the next boot'],
    ])('%s', (tasks, message) => check(tasks, both, [{ at: 'net.bridge.bridge-nf-call-iptables', message }]));

    test.each([
      SET,
      `- modprobe: { name: br_netfilter }\n${SET}`,
      `${LIST}\n- service: { name: systemd-modules-load, state: restarted }\n${SET}`,
      `${LIST}\n- reboot:\n${SET}`,
    ])('not %s', (tasks) => check(tasks, both, []));
  });
});

describe('kernel modules', () => {
  test('one that has become part of another', () => {
    check('- modprobe: { name: nf_conntrack_ipv4 }', both, [{ severity: 'warning', fixed: 'name: nf_conntrack }' }]);
    check('- command: modprobe -- nf-conntrack-ipv4', both, [{ message: 'Use `nf_conntrack`' }]);
  });

  test.each([
    '- modprobe: { name: nf_conntrack_ipv4, state: absent }',
    '- command: modprobe -r nf_conntrack_ipv4',
    '- shell: modprobe nf_conntrack_ipv4 || modprobe nf_conntrack',
    "- modprobe: { name: nf_conntrack_ipv4 }\n  when: ansible_kernel is version('4.19', '<')",
    '- command: modinfo nf_conntrack_ipv4\n  register: info\n  failed_when: false\n- modprobe: { name: nf_conntrack_ipv4 }\n  when: info.rc == 0',
  ])('not %s', (tasks) => check(tasks, both, []));

  test('one that a package brings', () => {
    const load = '- modprobe: { name: br_netfilter }';
    check(load, on('rocky-9', 'rocky-10'), [{ hosts: ['rocky-10'], severity: 'warning', message: '`kernel-modules-extra` first' }]);
    check(`- dnf: { name: "kernel-modules-extra-{{ ansible_kernel }}" }\n${load}`, on('rocky-10'), []);
  });
});

describe('PAM modules', () => {
  const line = (text: string, file = 'sshd') => `- lineinfile: { path: /etc/pam.d/${file}, line: "${text}" }`;

  test.each([
    line('auth required pam_tally2.so deny=5'),
    '- template: { src: a.j2, dest: /etc/pam.d/sshd }\n#- templates/a.j2\nauth required pam_env.so\nauth  requisite  pam_tally2.so deny={{ 2 + 3 }}',
    '- pamd: { name: sshd, type: auth, control: required, module_path: pam_env.so, state: after,\n    new_type: auth, new_control: required, new_module_path: pam_tally2.so }',
  ])('%s', (tasks) => check(tasks, both, [{ at: 'pam_tally2.so', message: 'Use `pam_faillock.so`' }]));

  test.each(['auth optional pam_tally2.so', '-auth required pam_tally2.so', '# auth required pam_tally2.so'])('not %s', (text) =>
    check(line(text), both, []),
  );

  test('one that a package brings, also later', () => {
    const tasks = line('password requisite pam_pwquality.so');
    check(tasks, both, [{ hosts: ['debian-12'], message: '`libpam-pwquality` first' }]);
    check(`${tasks}\n- apt: { name: libpam-pwquality }`, on('debian-12'), []);
  });

  test('not in a file of another family, which nothing reads', () =>
    checker(noSuchPamModule)(line('password requisite pam_pwquality.so', 'password-auth'), both, []));
});
