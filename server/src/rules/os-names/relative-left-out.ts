import { groupBy } from '../../base/cache';
import { textFact, type Host } from '../../catalog/hosts';
import { familyOf } from '../../catalog/os-names';
import { converted } from '../expressions/operands';
import { locationOf, quoted, rewrite, sourceOf } from '../expressions/spots';
import { surveyOf, type FactComparison } from '../expressions/survey';
import type { Fix, Rule } from '../engine/rule';
import { mentionsOf, type Mention } from './mentions';

/** The distributions whose names people use for a family, and those that such a test is then nearly always meant for. Model-labelled. */
const STAND_INS = new Map([
  ['RedHat', ['RedHat', 'CentOS']],
  ['Debian', ['Debian']],
]);
const RELATIVES = new Set(['RedHat', 'CentOS', 'Rocky', 'AlmaLinux', 'OracleLinux', 'Ubuntu']);
const OF_ONE_VENDOR = /subscription|rhsm|rhui|codeready|insights|backports|debian\.org|centos[.-]|rhel-/i;

const distributionOf = ({ facts }: Host): string => textFact(facts, 'distribution');
const says = ({ literal, conversions }: Mention, name: string): boolean => literal.text === converted(name, conversions);

function askFamily({ spot, subject, use }: FactComparison, family: string): Fix[] {
  const asked = sourceOf(subject).replace(/distribution(?!\w)/, 'os_family');
  const text = `${asked} == ${quoted(spot.site, converted(family, use.conversions))}`;
  return asked === sourceOf(subject) || use.origin.site !== spot.site
    ? []
    : [{ title: `Change to \`${text}\``, safe: false, edits: rewrite(spot.site, spot.node, text) }];
}

export const relativeLeftOut: Rule = {
  id: 'relative-left-out',
  manual: {
    summary: 'A role chooses by `ansible_distribution` as if `RedHat` or `Debian` were the family, and a relative gets no branch.',
    why:
      'Rocky, AlmaLinux and Oracle Linux are not `RedHat` or `CentOS`, and Ubuntu is not `Debian`: only their `ansible_os_family` is. ' +
      'It is reported where the project lists such a host, and the role names neither it nor its family.',
    falseAlarms: "A task that really is for one vendor's system only.",
    bad: `
      - name: Install the name tools
        package:
          name: bind-utils
        when: ansible_distribution in ['RedHat', 'CentOS']`,
    good: `
      - name: Install the name tools
        package:
          name: bind-utils
        when: ansible_os_family == 'RedHat'`,
    scenario: { hosts: ['rhel-9', 'rocky-9'] },
  },
  check(context) {
    const survey = surveyOf(context);
    if (!survey.hostsAreListed) return;
    const mentions = mentionsOf(survey)
      .flat()
      .filter(({ fact }) => fact === 'distribution' || fact === 'os_family');
    const isKnownToRole = (host: Host): boolean =>
      mentions.some((mention) =>
        mention.fact === 'os_family'
          ? says(mention, textFact(host.facts, 'os_family'))
          : says(mention, mention.wrong ? '' : distributionOf(host)) || mention.wrong?.right === distributionOf(host),
      );
    const ofDistribution = mentions.filter(({ fact }) => fact === 'distribution');
    for (const [comparison, names] of groupBy(ofDistribution, (mention) => mention.comparison)) {
      const { site } = comparison?.spot ?? {};
      if (!comparison || !site || comparison.negated || comparison.use.foreign || !['==', 'in'].includes(comparison.relation)) continue;
      if (!site.owner || OF_ONE_VENDOR.test(site.owner.node.file.slice(site.owner.node))) continue;
      for (const [family, standIns] of STAND_INS) {
        const beside = ofDistribution.filter(({ group }) => group === names[0]?.group);
        const isOutside = (mention: Mention): boolean => ![family, undefined].includes(familyOf(mention.literal.text));
        const namesSeveral = standIns.length > 1 && standIns.every((name) => beside.some((mention) => says(mention, name)));
        const first = beside.find((mention) => standIns.some((name) => says(mention, name)));
        // A lone name shows no such intent, unless the role also has a branch for another family and none for "the rest".
        const chooses =
          ofDistribution.some((each) => each.group !== first?.group && isOutside(each)) &&
          !ofDistribution.some((each) => each.comparison?.negated);
        if (first?.comparison !== comparison || !(namesSeveral || chooses)) continue;
        const isLeftOut = (host: Host): boolean =>
          RELATIVES.has(distributionOf(host)) && textFact(host.facts, 'os_family') === family && !isKnownToRole(host);
        survey.report(
          survey.hits(comparison.spot, 'decides', ({ host }) => isLeftOut(host)),
          {
            location: locationOf(comparison.spot),
            // Galaxy's `EL` does not say which of the rebuilds are meant.
            severity: family === 'RedHat' && context.setup.hostSource === 'galaxy_info.platforms' ? 'hint' : 'warning',
            message: (hosts) =>
              `This is false on ${hosts}, which the role names nowhere: \`${family}\` is the family there, not the distribution. Test \`ansible_os_family\`.`,
            fixes: () => (beside.length === names.length && !names.some(isOutside) ? askFamily(comparison, family) : []),
          },
        );
      }
    }
  },
};
