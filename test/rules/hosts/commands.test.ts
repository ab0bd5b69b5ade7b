import { describe, test } from 'vitest';
import { dnfFeatureGone } from '../../../server/src/rules/hosts/dnf-feature-gone';
import { needsBash } from '../../../server/src/rules/hosts/needs-bash';
import { readOnlyPath } from '../../../server/src/rules/hosts/read-only-path';
import { selinuxDisabled } from '../../../server/src/rules/hosts/selinux-disabled';
import { checker } from '../harness';
import { on } from '../shapes';

describe('read-only-path in commands', () => {
  const check = checker(readOnlyPath);
  const hosts = on('debian-12', 'flatcar');

  test.each([
    'curl -sL https://example.org/a.tgz | tar -xz -C /usr/local/bin',
    'install -m 0755 /tmp/a /usr/bin/a',
    'curl -Lo /usr/bin/a https://example.org/a',
    'echo a > /usr/share/a',
    'ln -s /opt/a /usr/bin/a',
    'echo a | sudo tee /lib/a',
  ])('finds %s', (script) => void check(`- shell: ${script}`, hosts, [{ hosts: ['flatcar'], severity: 'warning' }]));

  test.each([
    'cp /usr/bin/a /opt/bin/a',
    'tar -czf /tmp/a.tgz -C /usr/share a',
    'ln -s /usr/bin/a',
    'cp a /usr/bin/a || true',
    'echo "a > /usr/a"',
    'cp -t /opt/bin /usr/bin/a /usr/bin/b',
    'mount -o remount,rw /usr && cp a /usr/bin/a',
  ])('leaves %s alone', (script) => void check(`- shell: ${script}`, hosts, []));
});

describe('selinux-disabled in commands', () => {
  const check = checker(selinuxDisabled);

  test('finds a command whose failure ends the script', () => {
    check('- shell: setsebool -P a on && echo done', on('rocky-9'), [{ severity: 'warning' }]);
    check('- shell: setsebool -P a on; echo done', on('rocky-9'), []);
  });

  test('semanage fails on EL 7, and may later', () => {
    const role = '- command: semanage port -a -t ssh_port_t -p tcp 2222';
    check(role, { ...on('centos-7'), ansible: '2.16' }, [{ severity: 'warning' }]);
    check(role, on('rocky-9'), [{ severity: 'hint', message: 'May fail' }]);
    check(`${role} -N`, on('rocky-9'), []);
  });
});

describe('needs-bash', () => {
  const check = checker(needsBash);
  const hosts = on('debian-12', 'debian-13', 'rocky-9');

  test('knows which dash takes pipefail', () => {
    check('- shell: set -euo pipefail; ls', hosts, [{ hosts: ['debian-12'], fixed: 'executable: /bin/bash' }]);
    check('- shell:\n    cmd: source /etc/a && ls', hosts, [{ hosts: ['debian-12', 'debian-13'], fixed: '    executable: /bin/bash' }]);
    check('- shell: if [[ -e a ]]; then ls; fi\n  args:\n    chdir: /', hosts, [{ message: '`[[`', fixed: '    executable: /bin/bash' }]);
  });

  test.each([
    ['which a &> /dev/null', '&>'],
    ['wc -l <<< a', '<<<'],
    ['diff <(ls a) b', '<('],
  ])('knows the redirection of %s', (script, operator) => {
    check(`- shell: ${script}`, hosts, [{ hosts: ['debian-12', 'debian-13'], message: `\`${operator}\`` }]);
  });

  test.each([
    ['rm -f /etc/ssl/*.{crt,key}', '{crt,key}'],
    ['for n in {1..3}; do ls; done', '{1..3}'],
    ['test "$a" == b', '=='],
    ['ls "${a//b/c}"', '${a//b/c}'],
    ['function a { ls; }', 'function'],
    ['echo -e "a" | chpasswd', 'echo -e'],
  ])('knows what dash lacks in %s', (script, bashism) =>
    check(`- shell: |\n    ${script}`, hosts, [{ hosts: ['debian-12', 'debian-13'], message: `\`${bashism}\`` }]),
  );

  test('reads a cron job, unless the crontab may name a shell', () => {
    const job = '- cron: { name: a, job: source /etc/a && ls }';
    check(job, hosts, [{ hosts: ['debian-12', 'debian-13'], message: '`SHELL`' }]);
    check(`- cron: { name: SHELL, env: true, job: /bin/bash }\n${job}`, hosts, []);
    check('- cron: { name: a, job: ls &> /dev/null }', hosts, []);
  });

  describe('in a file', () => {
    const script = (folder: string, text = 'source /etc/a') => `\n#- ${folder}/a.sh\n#!/bin/sh\n${text}\n`;
    const renders = '- template: { src: a.sh, dest: /usr/local/bin/a }';

    test.each([
      `- script: a.sh${script('files')}`,
      `- copy: { src: a.sh, dest: /etc/cron.daily/a }${script('files')}`,
      renders + script('templates'),
      '- copy:\n    dest: /usr/local/bin/a\n    content: |\n      #!/bin/sh\n      source {{ file }}\n',
    ])('that /bin/sh is to run (%#)', (role) => check(role, hosts, [{ hosts: ['debian-12', 'debian-13'], fixed: '#!/bin/bash\n' }]));

    test.each([
      `- script: a.sh executable=/bin/bash${script('files')}`,
      `- copy: { src: a.sh, dest: /srv/container/a.sh }${script('files')}`,
      `${renders}\n- command: bash /usr/local/bin/a${script('templates')}`,
      renders + script('templates', "{% if ansible_os_family == 'RedHat' %}\nsource /etc/a\n{% endif %}\nls {{ {1: a, 2: b} }}"),
    ])('that it is not, or that has none there (%#)', (role) => check(role, hosts, []));
  });

  test.each([
    `- shell: |\n    awk '{print $1,$2}' a "{a,b}" \\{a,b\\} '\${a/b}' \${a:-/b,c} \${a%/*}`,
    '- shell: find / -exec ls {} +',
    '- shell: echo -e "done"',
    '- shell: ls 2>&1 > a & echo "&>"',
    '- shell: |\n    cat > a <<END\n    b &> c\n    END',
    '- shell: source a executable=/bin/bash',
    '- shell: bash -c "source a"',
    '- shell: (set -o pipefail) && ls',
    "- shell: grep '[[:space:]]' a",
    '- shell: source a\n  vars: { ansible_shell_executable: /bin/bash }',
    '- shell: source a\n#- ansible.cfg\n[defaults]\nexecutable = /bin/bash',
  ])('leaves %s alone', (role) => void check(role, hosts, []));
});

describe('dnf-feature-gone', () => {
  const check = checker(dnfFeatureGone);

  test('tells the two config-managers apart', () => {
    const hosts = on('rocky-9', 'fedora-42');
    check('- command: dnf config-manager --add-repo=https://example.org/a.repo', hosts, [{ hosts: ['fedora-42'], message: 'addrepo' }]);
    check('- command: dnf config-manager addrepo --from-repofile=https://example.org/a.repo', hosts, [{ hosts: ['rocky-9'] }]);
    check('- command: dnf-3 config-manager --add-repo https://example.org/a.repo', hosts, []);
  });

  test('finds streams, but no groups', () => {
    const hosts = on('rocky-9', 'rocky-10');
    check('- command: dnf -y module enable php:8.2', hosts, [{ hosts: ['rocky-10'] }]);
    check('- dnf: { name: "@Development tools" }', hosts, []);
    check('- dnf: { name: https://example.org/a-release.rpm }\n- dnf: { name: "@php:8.2" }', hosts, []);
  });
});
