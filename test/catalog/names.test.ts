import { describe, expect, it } from 'vitest';
import {
  bareName,
  conceptOf,
  conflictsOf,
  distroPackageFor,
  knownNames,
  namesOn,
  nameStatus,
  type NameKind,
} from '../../server/src/catalog/names/lookup';

const on = (like: string) => ({ like });

describe('nameStatus', () => {
  it.each<[NameKind, string, string, string | undefined]>([
    ['package', 'python3-pyyaml', 'sles-15', 'python3-PyYAML'],
    ['package', 'PyYAML', 'rhel-8', 'python3-pyyaml'],
    ['package', 'conntrack', 'openeuler-22.03', 'conntrack-tools'],
    ['package', 'device-mapper-libs', 'openeuler-24.03', 'device-mapper'],
    ['package', 'epel-release', 'amazon-2', undefined],
    ['package', 'httpd', 'debian-12', 'apache2'],
    ['package', 'apache2', 'arch', 'apache'],
    ['package', 'netcat', 'ubuntu-24.04', 'netcat-openbsd'],
    ['package', 'libaio1', 'debian-13', 'libaio1t64'],
    ['package', 'libselinux-python', 'rocky-9', 'python3-libselinux'],
    ['package', 'python3-pip', 'alpine-3.21', 'py3-pip'],
    ['package', 'ntp', 'almalinux-8', 'chrony'],
    ['package', 'redis', 'rocky-10', 'valkey'],
    ['package', 'mariadb-server', 'amazon-2023', 'mariadb105-server'],
    ['package', 'libssl-dev', 'fedora-42', 'openssl-devel'],
    ['package', 'openjdk-17-jdk', 'rhel-9', 'java-17-openjdk-devel'],
    ['package', 'java-1.8.0-openjdk', 'ubuntu-22.04', 'openjdk-8-jre'],
    ['package', 'php7.4-curl', 'debian-12', 'php8.2-curl'],
    ['package', 'postgresql-15-postgis-3', 'debian-13', 'postgresql-17-postgis-3'],
    ['package', 'libunheardof-devel', 'ubuntu-22.04', undefined],
    ['package', 'perl-Text-CSV', 'debian-12', undefined],
    ['service', 'ntp', 'opensuse-leap-15.6', 'ntpd'],
    ['service', 'sshd.service', 'ubuntu-24.04', 'ssh'],
    ['service', 'cron', 'rocky-9', 'crond'],
    ['service', 'php-fpm', 'debian-12', 'php8.2-fpm'],
    ['user', 'www-data', 'sles-15', 'wwwrun'],
    ['group', 'sudo', 'fedora-43', 'wheel'],
    ['group', 'nobody', 'debian-12', 'nogroup'],
    ['repository', 'powertools', 'rocky-9', 'crb'],
    ['program', '/usr/sbin/update-grub', 'rhel-9', 'grub2-mkconfig'],
    ['program', 'apt-key', 'debian-13', undefined],
    ['path', '/etc/httpd/', 'debian-12', '/etc/apache2'],
    ['path', '/etc/pki/ca-trust/source/anchors/our.crt', 'ubuntu-24.04', '/usr/local/share/ca-certificates/our.crt'],
    ['path', '/etc/sysconfig/network-scripts/ifcfg-eth0', 'debian-12', undefined],
  ])('%s %s is missing on %s', (kind, name, like, first) => {
    const { status, instead } = nameStatus(kind, name, on(like));
    expect([status, instead[0]]).toEqual(['missing', first]);
  });

  it.each<[NameKind, string, string]>([
    ['package', 'python3-yaml', 'rocky-8'],
    ['package', 'python3-PyYAML', 'rhel-9'],
    ['package', 'conntrack', 'rocky-9'],
    ['package', 'dnsutils', 'fedora-42'],
    ['package', 'vim', 'rhel-8'],
    ['package', 'libssl3', 'debian-13'],
    ['package', 'base-devel', 'arch'],
    ['package', 'python3-dev', 'alpine-3.21'],
    ['package', 'software-properties-common', 'ubuntu-24.04'],
    ['package', 'doxygen', 'almalinux-10'],
    ['service', 'sshd', 'debian-12'],
    ['service', 'chronyd', 'ubuntu-22.04'],
    ['service', 'ntp', 'debian-12'],
  ])('%s %s works on %s', (kind, name, like) => expect(nameStatus(kind, name, on(like))).toMatchObject({ status: 'present', instead: [] }));

  it.each<[NameKind, string, string]>([
    ['package', 'our-agent', 'debian-12'],
    ['package', 'our-agent', 'debian-12'],
    ['package', 'mono-devel', 'debian-12'],
    ['package', 'python-apt-common', 'debian-13'],
    ['package', 'php8.2-unheardof', 'debian-12'],
    ['package', 'constructor', 'rhel-9'],
    ['package', 'httpd', 'flatcar'],
    ['package', 'httpd', ''],
    ['path', '/etc/apt/our.conf', 'debian-12'],
    ['path', '/etc/apt/../hosts', 'rhel-9'],
    ['path', '/etc/aptly.conf', 'rhel-9'],
    ['path', '/', 'rhel-9'],
  ])('%s %s is unknown on "%s"', (kind, name, like) => expect(nameStatus(kind, name, on(like)).status).toBe('unknown'));

  it('says when a name came or went', () => {
    expect(nameStatus('package', 'software-properties-common', on('debian-13')).note).toBe('removed in Debian 13');
    expect(nameStatus('package', 'ntp', on('rocky-9')).note).toBe('removed in EL 8');
    expect(nameStatus('package', 'openjdk-21-jdk', on('debian-12')).note).toBe('new in Debian 13');
    expect(nameStatus('package', 'httpd', on('debian-12')).note).toBeUndefined();
  });

  it('names the extra repository as the host does', () => {
    expect(nameStatus('package', 'htop', on('rocky-9'))).toMatchObject({
      status: 'missing',
      needsRepository: 'epel',
      note: 'only in EPEL',
    });
    const ids = ['rocky-8', 'rocky-9', 'oracle-9'].map((like) => nameStatus('package', 'libyaml-devel', on(like)).needsRepository);
    expect(ids).toEqual(['powertools', 'crb', 'ol9_codeready_builder']);
  });

  it('names the packages that would bring a program', () => {
    expect(nameStatus('program', 'python', on('debian-12')).providedBy).toContain('python-is-python3');
    expect(nameStatus('program', 'update-grub', on('rocky-9')).providedBy).toBeUndefined();
  });

  it('cites a source only for the hosts that it speaks of', () => {
    expect(nameStatus('package', 'httpd', on('debian-12'))).toMatchObject({
      modelLabelled: false,
      source: expect.stringContaining('Debian'),
    });
    expect(nameStatus('package', 'httpd', on('ubuntu-24.04'))).toMatchObject({ modelLabelled: true, source: 'model-labelled' });
  });
});

describe('the other look-ups', () => {
  it('namesOn tells another name from none and from not known', () => {
    expect(namesOn('package', 'apache2', on('rhel-9'))).toEqual(['httpd']);
    expect(namesOn('package', 'apache2', on('debian-12'))).toEqual(['apache2']);
    expect(namesOn('package', 'python3-yaml', on('rhel-9'))).toEqual(['python3-pyyaml']);
    expect(namesOn('package', 'software-properties-common', on('debian-13'))).toBeNull();
    expect(namesOn('package', 'libunheardof-dev', on('rhel-9'))).toBeUndefined();
    expect(namesOn('package', 'apache2', on('flatcar'))).toBeUndefined();
  });

  it('knownNames gives real names only', () => {
    const names = [...knownNames('package', on('debian-12'))];
    expect(names).toContain('apache2');
    expect(names.filter((name) => name === 'httpd' || name.includes('*'))).toEqual([]);
    expect([...knownNames('package', on(''))]).toEqual([]);
  });

  it('conceptOf joins the names of one thing', () => {
    expect(['httpd', 'apache2', 'curl', 'our-agent'].map((name) => conceptOf('package', name))).toEqual([
      'apache',
      'apache',
      'curl',
      undefined,
    ]);
  });

  it.each([
    ['PyYAML', 'debian-12', ['python3-yaml']],
    ['pyyaml', 'centos-7', ['PyYAML']],
    ['psycopg2_binary', 'alpine-3.21', ['py3-psycopg2']],
    ['pymysql', 'rocky-9', ['python3-PyMySQL']],
    ['kubernetes', 'arch', ['python-kubernetes']],
    ['docker', 'rocky-9', []],
    ['our-library', 'debian-12', []],
  ])('distroPackageFor %s on %s', (pipName, like, names) => expect(distroPackageFor(pipName, on(like))).toEqual(names));

  it('conflictsOf', () => {
    const rivals = (name: string, like: string) => conflictsOf(name, on(like)).map((conflict) => `${conflict.why} ${conflict.with}`);
    expect(rivals('curl', 'amazon-2023')).toEqual(['preinstalled curl-minimal']);
    expect(rivals('curl-minimal', 'amazon-2023')).toEqual([]);
    expect(rivals('curl', 'debian-12')).toEqual([]);
    expect(rivals('openshift-kubelet', 'rhel-9')).toEqual(['renamed openshift-hyperkube']);
    expect(rivals('openvswitch3.1', 'rhel-9')).toContain('versioned openvswitch2.17');
    expect(rivals('openvswitch3.1', 'rhel-9')).not.toContain('versioned openvswitch3.1');
    expect(rivals('openvswitch4.2', 'rhel-9')).toContain('versioned openvswitch3.1');
    expect(rivals('chrony', 'debian-12').filter((rival) => rival === 'pair systemd-timesyncd')).toHaveLength(1);
    expect(rivals('bind', 'rhel-9')).toEqual(['pair bind9.18']);
  });

  it.each([
    ['nginx=1.22.*', 'apt', 'nginx'],
    ['libc6:i386', 'apt', 'libc6'],
    ['g++', 'apt', 'g++'],
    ['postgresql-9.6', 'apt', 'postgresql-9.6'],
    ['nginx-', 'apt', undefined],
    ['nginx/bookworm-backports', 'apt', undefined],
    ['curl-7.76.1-26.el9.x86_64', 'dnf', 'curl'],
    ['docker-ce-3:24.0.7-1.el9', 'dnf', 'docker-ce'],
    ['httpd >= 2.4', 'dnf5', 'httpd'],
    ['glibc.i686', 'dnf', 'glibc'],
    ['java-1.8.0-openjdk', 'dnf', 'java-1.8.0-openjdk'],
    ['dotnet-sdk-8.0', 'dnf', 'dotnet-sdk-8.0'],
    ['compat-libstdc++-33', 'dnf', 'compat-libstdc++-33'],
    ['libldap-2.4-2', 'apt', 'libldap-2.4-2'],
    ['libpcre2-8-0', 'zypper', 'libpcre2-8-0'],
    ['libdbus-1-3', 'dnf', 'libdbus-1-3'],
    ['vim>9', 'zypper', 'vim'],
    ['nginx~1.26', 'apk', 'nginx'],
    ['nginx@edge', 'apk', 'nginx'],
    ['requests[socks]>=2; python_version > "3"', 'pip', 'requests'],
    ['PyYAML==6.0', 'pip', 'PyYAML'],
    ...[
      'kernel*',
      '@Development Tools',
      '@nodejs:20',
      'nodejs:20',
      '/usr/bin/vim',
      'https://example.org/a.rpm',
      'a.rpm',
      'perl(Carp)',
      '',
    ].map((spec) => [spec, 'dnf', undefined]),
  ])('bareName of "%s" for %s', (spec, manager, name) => expect(bareName(spec!, manager!)).toBe(name));
});
