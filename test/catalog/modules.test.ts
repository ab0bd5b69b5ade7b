import { describe, expect, it } from 'vitest';
import { hostFromFacts, withSelinux } from '../../server/src/catalog/host-variants';
import { findHost, HOSTS } from '../../server/src/catalog/hosts';
import { MODULE_RESULTS } from '../../server/src/catalog/module-docs/results';
import { moduleObstacle } from '../../server/src/catalog/module-support';
import { APPLICATION_MODULES } from '../../server/src/catalog/module-docs/applications';
import { PACKAGE_MODULES } from '../../server/src/catalog/module-docs/packages';
import { REPOSITORY_MODULES } from '../../server/src/catalog/module-docs/repositories';
import { SYSTEM_MODULES } from '../../server/src/catalog/module-docs/system';
import { moduleInfo, moduleName, packageModule } from '../../server/src/catalog/modules';
import { factsSetBy, resultFields } from '../../server/src/catalog/results';
import { semanticsFor } from '../../server/src/catalog/semantics';

describe('module names', () => {
  it.each(
    Object.entries({
      'ansible.builtin.apt': 'apt',
      'ansible.legacy.apt': 'apt',
      'ansible.builtin.zypper': 'zypper',
      'community.general.packaging.os.zypper': 'zypper',
      'community.kubernetes.helm': 'helm',
      'ansible.builtin.systemd_service': 'systemd',
      'ansible.builtin.yum': 'dnf',
      gather_facts: 'setup',
      'my.coll.apt': 'my.coll.apt',
      'ansible.windows.setup': 'ansible.windows.setup',
      constructor: 'constructor',
    }),
  )('%s is %s', (written, name) => expect(moduleName(written, semanticsFor('2.20'))).toBe(name));

  it('keeps yum apart from dnf until 2.17', () => expect(moduleName('yum', semanticsFor('2.16'))).toBe('yum'));
});

describe('module docs', () => {
  it('reads every entry, under a full name that leads back to it', () => {
    for (const name of Object.keys({ ...PACKAGE_MODULES, ...REPOSITORY_MODULES, ...SYSTEM_MODULES, ...APPLICATION_MODULES })) {
      const { fullName, options } = moduleInfo(name)!;
      expect(fullName).toMatch(/^\w+\.\w+\.\w+$/);
      expect(moduleName(fullName, semanticsFor('2.16'))).toBe(name);
      const [key, ...aliases] = packageModule(name)?.nameKeys ?? [];
      if (key && name !== 'package') expect(options.get(key)!.aliases?.toSorted() ?? [], name).toEqual(aliases.toSorted());
    }
    expect(moduleInfo('helm')!.pythonLibraries).toEqual([{ module: 'yaml', pip: 'PyYAML' }]);
    expect(moduleInfo('constructor')).toBeUndefined();
  });

  it('reads every table of results', () => {
    for (const name of Object.keys(MODULE_RESULTS).join(' ').split(' ')) {
      expect(resultFields(name), name).not.toEqual(resultFields('my.own.module'));
      expect(resultFields(name).get('changed')!.always).toBe(true);
    }
    const status = resultFields('stat').get('stat')!.fields!;
    expect([status.get('exists')!.always, status.get('isdir')!.always]).toEqual([true, false]);
    expect(resultFields('shell').get('rc')).toMatchObject({ type: 'int', always: true });
    expect(factsSetBy('package_facts')).toEqual({ packages: 'dict' });
  });
});

describe('obstacles', () => {
  function obstacle(module, host, { installed = [], ansible = '2.20', ...args } = {}) {
    const options = new Map(Object.entries(args));
    return moduleObstacle(module, (name) => options.get(name), findHost(host) ?? host, semanticsFor(ansible), installed);
  }
  const disabled = withSelinux(findHost('rhel-9')!, 'disabled');

  it.each([
    ['apt', 'rocky-9', {}, 'wrong-manager', true],
    ['apt', 'fedora-coreos', {}, 'ostree', true],
    ['apt', 'flatcar', {}, 'no-manager', true],
    ['atomic_container', 'rhcos-4', { name: 'git' }, 'ostree', true],
    ['package_facts', 'fedora-coreos', { ansible: '2.20' }, 'ostree', true],
    ['package_facts', 'fedora-coreos', { ansible: '2.21' }, 'ostree', false],
    ['package_facts', 'flatcar', {}, 'no-manager', true],
    ['package_facts', 'rocky-9', { manager: 'apt' }, 'wrong-manager', false],
    ['dnf', 'debian-12', { ansible: '2.14' }, 'wrong-manager', true],
    ['yum', 'rocky-9', { ansible: '2.16', use_backend: 'yum' }, 'wrong-manager', false],
    ['yum_repository', 'debian-12', {}, 'wrong-manager', false],
    ['apt_key', 'debian-13', {}, 'missing-program', false],
    ['rpm_ostree_pkg', 'fedora-42', {}, 'wrong-manager', false],
    ['seboolean', disabled, {}, 'selinux', true],
    ['seboolean', disabled, { ignore_selinux_state: 'no' }, 'selinux', true],
    ['seport', 'alpine-3.21', { ignore_selinux_state: true }, 'selinux', true],
    ['selinux', 'debian-12', {}, 'selinux', false],
    ['systemd', 'alpine-3.21', {}, 'no-systemd', true],
    ['systemd', hostFromFacts('box', { distribution: 'Debian', service_mgr: 'bash' }), {}, 'no-systemd', false],
  ])('%s meets one (%#)', (module, host, call, kind, certain) => {
    const found = obstacle(module, host, call)!;
    expect(found).toMatchObject({ kind, certain });
    expect(found.message).toContain(module === 'atomic_container' ? '`package`' : `\`${module}\``);
    if (kind === 'ostree') expect(found.message).toContain('ostree');
  });

  it.each([
    ['package_facts', 'fedora-coreos', { installed: ['python3-rpm'] }],
    ['package_facts', 'centos-7', {}],
    ['package_facts', 'sles-15', { manager: ['apt', 'rpm'] }],
    ['yum', 'rocky-9', { ansible: '2.16', allowerasing: true }],
    ['yum_repository', 'fedora-coreos', {}],
    ['rpm_key', 'centos-7', {}],
    ['rpm_key', 'debian-12', { installed: ['rpm'] }],
    ['apt_key', 'ubuntu-24.04', {}],
    ['apt', hostFromFacts('box', { distribution: 'Debian' }), {}],
    ['dnf5', 'fedora-42', { use_backend: 'dnf5', state: 'installed' }],
    ['seboolean', 'amazon-2023', {}],
    ['seboolean', disabled, { ignore_selinux_state: 'yes' }],
    ['selinux', disabled, {}],
    ['my.coll.apt', 'rocky-9', { state: 'installed' }],
  ])('%s meets none (%#)', (module, host, call) => expect(obstacle(module, host, call)).toBeUndefined());

  it('lets every host use its own package manager', () => {
    for (const host of HOSTS.filter(({ ostree, facts }) => !ostree && facts.pkg_mgr !== 'unknown')) {
      expect(obstacle(host.facts.pkg_mgr, host, { name: 'git', state: 'present' }), host.id).toBeUndefined();
    }
  });
});
