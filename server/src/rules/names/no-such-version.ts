import { perObject } from '../../base/cache';
import { describeEdition, indexFor } from '../../package-index/host-index';
import { isUnmet, pinIn } from '../../package-index/versions';
import type { PackageAction } from '../../plan/query/steps';
import type { Rule } from '../engine/rule';
import { packageVisits } from '../visits/arguments';
import { reportFailure } from '../visits/report';
import { codeList } from '../wording';
import { isForgiven, isWanted } from './no-such-package';
import { placeOfPackage } from './origin';
import { hasUnknownSource, sourcesAt } from './repositories';

/** Hosts share their lists of packages. */
const mayBePinned = perObject((packages: readonly PackageAction[]) =>
  packages.filter((action) => /[=~]|-\d/.test(action.name) && action.manager !== 'pip' && isWanted(action)),
);

export const noSuchVersion: Rule = {
  id: 'no-such-version',
  manual: {
    summary: 'A pinned version of a package that a host’s release does not have.',
    why:
      'Each release has its own versions, and Debian’s, Ubuntu’s and Alpine’s archives drop a version when they update it. To apt, the epoch ' +
      '(`5:`) is a part of the version. The rule needs [a package index](../package-names.md), and passes a later update of the same series, ' +
      'which may have come out since.',
    falseAlarms: 'Hosts that use a snapshot of the archive, or on which that version is installed already.',
    bad: `
      - name: Install the web server
        apt:
          name: nginx=1.22.*`,
    good: `
      - name: Install the web server
        apt:
          name: nginx={{ '1.22' if ansible_facts.distribution_major_version == '12' else '1.26' }}.*`,
    scenario: { hosts: ['debian-12', 'debian-13'] },
  },
  check(context) {
    for (const visit of packageVisits(context)) {
      for (const { name: written, manager } of mayBePinned(visit.run.packages ?? [])) {
        const index = indexFor(context.project, visit.plan.host);
        if (!index) break;
        const pin = pinIn(written, manager, (name) => index.find(name) !== undefined);
        const own = (pin && index.find(pin.name)?.versions) ?? [];
        if (!pin || own.length === 0 || !isUnmet(pin, own, manager) || isForgiven(visit) || hasUnknownSource(context.project, visit))
          continue;
        const { indexes, extras } = sourcesAt(context.project, visit);
        const versions = [...own, ...indexes.flatMap((each) => each.find(pin.name)?.versions ?? [])];
        if ([...extras].some((extra) => !index.covers(extra)) || !isUnmet(pin, versions, manager)) continue;
        const wanted = `${pin.operator === '=' ? '' : pin.operator}${pin.version}`;
        const offered = codeList(versions.slice(-3));
        const why = (): string =>
          `no version of \`${pin.name}\` fits \`${wanted}\` (${describeEdition(index.edition)} has ${offered}). Choose the version by release, or leave it open`;
        reportFailure(context, visit, 'error', why, {
          key: `${written} ${offered}`,
          location: placeOfPackage(context, visit, written, pin.version),
          modelLabelled: index.edition.borrowedFrom !== undefined,
        });
      }
    }
  },
};
