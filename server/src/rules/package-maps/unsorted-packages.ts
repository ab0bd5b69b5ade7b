import { perObject } from '../../base/cache';
import { textOf } from '../../model/values';
import { blockSpan } from '../../yaml/edit';
import type { YamlEntry, YamlMap } from '../../yaml/nodes';
import { fixIn } from '../engine/findings';
import type { Fix, Rule } from '../engine/rule';
import { roleWithMap } from './examples';
import { packageMapsIn } from './maps';

const MAX_ENTRIES = 2000;
const LEAST_SORTED = 3;
/** Of a longer map, at most this share may be out of place. */
const MOST_UNSORTED = 0.2;

const nameOf = ({ key }: YamlEntry): string => textOf(key) ?? '';

/** The most entries that are in order among themselves. Of two neighbours that are swapped, the first stays. */
function longestSorted(entries: readonly YamlEntry[], keyOf: (name: string) => string): YamlEntry[] {
  const keys = entries.map((entry) => keyOf(nameOf(entry)));
  if (keys.every((key, index) => (keys[index - 1] ?? '') <= key)) return [...entries];
  const lengths = keys.map(() => 1);
  for (let index = keys.length - 1; index >= 0; index--) {
    for (let next = index + 1; next < keys.length; next++) {
      if ((keys[index] ?? '') <= (keys[next] ?? '')) lengths[index] = Math.max(lengths[index] ?? 1, (lengths[next] ?? 1) + 1);
    }
  }
  let [wanted, last] = [Math.max(...lengths), ''];
  return entries.filter((_, index) => {
    const fits = lengths[index] === wanted && last <= (keys[index] ?? '');
    if (fits) [wanted, last] = [wanted - 1, keys[index] ?? ''];
    return fits;
  });
}

interface Misplaced {
  readonly entry: YamlEntry;
  readonly neighbour: YamlEntry;
  readonly side: 'before' | 'after';
}

const misplacedIn = perObject((map: YamlMap): Misplaced[] => {
  const entries = map.written.filter(
    (entry) => nameOf(entry) !== '<<' && map.written.find(({ key }) => key.value === entry.key.value) === entry,
  );
  // Ansible's `sort` ignores case. Other tools do not, and some pass over punctuation.
  const orders = [
    (name: string) => name.toLowerCase(),
    (name: string) => name,
    (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, ''),
  ];
  const [best] = orders
    .map((keyOf) => ({ keyOf, sorted: longestSorted(entries, keyOf) }))
    .sort((a, b) => b.sorted.length - a.sorted.length);
  if (!best || best.sorted.length < LEAST_SORTED || entries.length - best.sorted.length > Math.max(1, entries.length * MOST_UNSORTED))
    return [];
  const { keyOf, sorted } = best;
  return entries
    .filter((entry) => !sorted.includes(entry))
    .flatMap((entry): Misplaced[] => {
      const next = sorted.find((each) => keyOf(nameOf(each)) > keyOf(nameOf(entry)));
      const neighbour = next ?? sorted.at(-1);
      return neighbour ? [{ entry, neighbour, side: next ? 'before' : 'after' }] : [];
    });
});

function move(map: YamlMap, { entry, neighbour, side }: Misplaced): Fix[] {
  const { file } = map;
  const [from, to] = [blockSpan(file, entry.span), blockSpan(file, neighbour.span)];
  const at = side === 'before' ? to.start : to.end;
  const text = file.slice(from);
  const isLastLine = (offset: number): boolean => offset === file.text.length && !file.text.endsWith('\n');
  const edits = [
    { start: from.start - (isLastLine(from.end) ? file.eol.length : 0), end: from.end, text: '' },
    { start: at, end: at, text: isLastLine(from.end) ? text + file.eol : isLastLine(at) ? file.eol + text.trimEnd() : text },
  ];
  if (map.flow) return [];
  return [fixIn(map, `Move \`${nameOf(entry)}\` ${side} \`${nameOf(neighbour)}\``, false, edits)];
}

export const unsortedPackages: Rule = {
  id: 'unsorted-packages',
  manual: {
    summary: 'A package that is out of place in a package map which is otherwise sorted.',
    why: 'In a sorted map a package is easy to find, so it is not added twice, and some projects assert the order. The fix moves the entry with its comments.',
    bad: roleWithMap(`
        curl: []
        tar: []
        rsync: []
        unzip: []`),
    good: roleWithMap(`
        curl: []
        rsync: []
        tar: []
        unzip: []`),
    scenario: { hosts: ['debian-12'] },
  },
  checkFile(context) {
    for (const { name, node } of packageMapsIn(context)) {
      for (const misplaced of node.written.length > MAX_ENTRIES ? [] : misplacedIn(node)) {
        const { entry, neighbour, side } = misplaced;
        context.report({
          location: entry.key,
          severity: 'hint',
          message: `\`${nameOf(entry)}\` is out of order: \`${name}\` is otherwise sorted. Move it ${side} \`${nameOf(neighbour)}\`.`,
          related: [{ location: neighbour.key, message: `It belongs ${side} this.` }],
          fixes: () => move(node, misplaced),
        });
      }
    }
  },
};
