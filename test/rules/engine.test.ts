import { describe, expect, test } from 'vitest';
import { RuleContext } from '../../server/src/rules/context';
import type { Rule } from '../../server/src/rules/rule';
import type { HostReport } from '../../server/src/rules/sightings';
import { analyseFixture } from '../support/project';

const hosts = ['debian-12', 'ubuntu-24.04', 'rocky-9', 'fedora-42'];

/** Runs a rule that objects to every `ping`. */
function pings(fixture: string, extra: Partial<HostReport> = {}, scenario = { hosts }, path = '.') {
  const context = new RuleContext(analyseFixture(fixture, scenario, path));
  context.apply({
    id: 'ping',
    check() {
      for (const visit of context.visitsTo('ping')) {
        context.reportOn(visit, { location: visit.step.task.node, severity: 'error', message: (where) => `on ${where}`, ...extra });
      }
    },
  } as unknown as Rule);
  return context.findings.map(({ severity, message }) => `${severity} ${message}`);
}

describe('a fault on a host', () => {
  test('is one finding that names its hosts', () => {
    expect(pings('- ping:')).toEqual(['error on every host']);
    expect(pings(`- { ping: , when: ansible_os_family == 'Debian' }`)).toEqual(['error on Debian, Ubuntu']);
  });

  test('behind an option is a warning that names only that option', () => {
    expect(pings(`
      - { debug: , when: other }
      - include_tasks: more.yml
        when: wanted
      #- tasks/more.yml
      - ping:
      #- defaults/main.yml
      other: false
      wanted: false`)).toEqual(['warning on every host with `wanted: true`']);
  });
});
