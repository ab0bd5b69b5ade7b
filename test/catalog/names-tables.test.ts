import { describe, expect, it } from 'vitest';
import { HOSTS } from '../../server/src/catalog/hosts';
import { conflictRows } from '../../server/src/catalog/names/conflicts';
import { SOURCES } from '../../server/src/catalog/names/data/sources';
import { knownNames, nameStatus, type NameKind } from '../../server/src/catalog/names/lookup';
import { matches, select, SYSTEMS } from '../../server/src/catalog/names/systems';
import { Table } from '../../server/src/catalog/names/table';
import { tableOf } from '../../server/src/catalog/names/tables';
import { BUNDLED, bundledIndex } from '../../server/src/package-index/host-index';

const KINDS: NameKind[] = ['package', 'service', 'user', 'group', 'repository', 'program', 'path', 'sysctl', 'kernel-module', 'pam-module'];
const rowsOf = (kind: NameKind) => [...tableOf(kind).rows.values()];
const idsOf = (selector: string) => [...SYSTEMS].filter(([, system]) => select(selector).has(system)).map(([id]) => id);

describe('selectors', () => {
  it('know exactly the built-in hosts', () => {
    expect([...SYSTEMS.keys()].sort()).toEqual(HOSTS.map((host) => host.like).sort());
  });

  it.each([
    ['debian>=13', ['debian-13', 'debian-sid']],
    ['ubuntu<=22.04', ['ubuntu-20.04', 'ubuntu-22.04']],
    ['rocky=8..9', ['rocky-8', 'rocky-9']],
    ['suse=15.6', ['opensuse-leap-15.6', 'sles-15']],
    ['yum', ['rhel-7', 'centos-7', 'amazon-2']],
    ['rhel-9', ['rhel-9']],
    ['gentoo', []],
  ])('%s', (selector, ids) => expect(idsOf(selector)).toEqual(ids));
});

describe('the format', () => {
  it('reads concepts, shared names, notes and continued rows', () => {
    const table = new Table(
      '# comment\nweb: pip Web\n  a,b  in deb from x,y\n      no rh (gone in time)  @apt model\n  c\nc  in arch  @model\n',
    );
    expect(table.concepts).toEqual([{ id: 'web', pipNames: ['Web'], names: ['a', 'b', 'c'] }]);
    expect(table.conceptOf('c')).toBeUndefined();
    expect(table.rows.get('b')!.facts).toEqual({
      clauses: [
        { presence: 'in', selectors: ['deb'], from: ['x', 'y'] },
        { presence: 'no', selectors: ['rh'], note: 'gone in time' },
      ],
      exceptions: [],
      sources: ['apt', 'model'],
    });
  });

  it('refuses a second row for a name, and a row with no presence', () => {
    expect(() => new Table('a  in deb\na  no rh')).toThrow('two rows');
    expect(() => new Table('a  deb').rows.get('a')!.facts).toThrow('starts with "deb"');
  });
});

describe.each(KINDS)('the %s table', (kind) => {
  const table = tableOf(kind);

  it('has only selectors that name a host', () => {
    const selectors = rowsOf(kind).flatMap((row) =>
      row.facts.clauses.flatMap((clause) => (clause.selectors.length > 0 ? clause.selectors : [''])),
    );
    expect(selectors.filter((selector) => select(selector).size === 0)).toEqual([]);
  });

  it('cites a known source in every row', () => {
    const unsourced = rowsOf(kind).filter(({ facts }) => facts.sources.length === 0 || facts.sources.some((id) => !(id in SOURCES)));
    expect(unsourced.map((row) => row.name)).toEqual([]);
  });

  it('says one thing of a name on a host', () => {
    const torn = rowsOf(kind).filter(({ facts }) =>
      [...SYSTEMS.values()].some((system) => facts.clauses.filter((clause) => matches(clause.selectors, system)).length > 1),
    );
    expect(torn.map((row) => row.name)).toEqual([]);
  });

  it('has distinct concepts whose names all have a row', () => {
    const ids = table.concepts.map((concept) => concept.id);
    expect(ids.filter((id, at) => ids.indexOf(id) !== at)).toEqual([]);
    expect(table.concepts.flatMap((concept) => concept.names).filter((name) => !table.rows.has(name))).toEqual([]);
  });

  it('never suggests a name that the host lacks', () => {
    const lacks = (name: string, like: string) => {
      const { status, needsRepository } = nameStatus(kind, name, { like });
      return status === 'missing' && !needsRepository;
    };
    const wrong = [...SYSTEMS.keys()].flatMap((like) =>
      rowsOf(kind)
        .flatMap((row) => nameStatus(kind, row.name.replace('*', 'x'), { like }).instead)
        .concat(...knownNames(kind, { like }))
        .filter((name) => lacks(name, like))
        .map((name) => `${name} on ${like}`),
    );
    expect(wrong).toEqual([]);
  });
});

describe('the whole', () => {
  it('has the promised breadth', () => {
    expect(tableOf('package').concepts.length).toBeGreaterThanOrEqual(400);
    expect(tableOf('package').rows.size).toBeGreaterThanOrEqual(1500);
    expect(tableOf('service').concepts.length).toBeGreaterThanOrEqual(60);
  });

  it('knows packages on every host that has a package manager of the four families', () => {
    const thin = [...SYSTEMS.keys()].filter((like) => [...knownNames('package', { like })].length < 150);
    expect(thin).toEqual(['freebsd-14', 'freebsd-15', 'macos-15', 'flatcar', 'clearlinux']);
  });

  it('agrees with Debian’s bundled indexes wherever it says that a package is there', () => {
    const wrong = BUNDLED.flatMap((like) =>
      [...knownNames('package', { like })].filter((name) => !bundledIndex(like).get(name)).map((name) => `${name} on ${like}`),
    );
    expect(wrong).toEqual([]);
  });

  it('uses every source, and each speaks of some host', () => {
    const cited = new Set([...KINDS.flatMap(rowsOf).flatMap((row) => row.facts.sources), ...conflictRows().flatMap((row) => row.sources)]);
    expect([...cited].sort()).toEqual(Object.keys(SOURCES).sort());
    const selectors = Object.values(SOURCES).flatMap(({ present = [], missing = [] }) => [...present, ...missing]);
    expect(selectors.filter((selector) => select(selector).size === 0)).toEqual([]);
  });

  it('has conflicts between two or more names on some host', () => {
    const odd = conflictRows().filter(
      (row) => new Set(row.names).size < 2 || row.selectors.some((selector) => select(selector).size === 0),
    );
    expect(odd).toEqual([]);
  });
});
