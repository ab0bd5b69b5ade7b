import { intOf, textOf, whollyKnown } from '../coerce';
import { valueError } from '../errors';
import { ipaddr } from '../libraries';
import { integer } from '../numbers';
import { plugin, type Plugin, type Plugins } from '../plugin';
import { brief } from '../python';
import { unmodelled } from '../unknown';
import { Dict, type Value } from '../values';

/** An address with the length of its network's prefix. */
class Network {
  readonly size: bigint;
  readonly first: bigint;
  readonly last: bigint;

  constructor(
    readonly bits: 32 | 128,
    readonly address: bigint,
    readonly prefix: number,
    readonly hasPrefix = true,
  ) {
    this.size = 1n << BigInt(bits - prefix);
    this.first = address - (address % this.size);
    this.last = this.first + this.size - 1n;
  }

  text(address = this.address): string {
    const bytes = [...Buffer.from(address.toString(16).padStart(this.bits / 4, '0'), 'hex')];
    return this.bits === 128 && address >> 32n === 0xffffn
      ? `::ffff:${bytes.slice(12).join('.')}`
      : ipaddr().fromByteArray(bytes).toString();
  }

  cidr(address = this.address): string {
    return `${this.text(address)}/${this.prefix}`;
  }

  holds(other: Network): boolean {
    return this.bits === other.bits && this.first <= other.first && other.last <= this.last;
  }
}

function parseAddress(text: string): Network | undefined {
  const library = ipaddr();
  if (!library.IPv4.isValidFourPartDecimal(text) && !(library.IPv6.isValid(text) && !text.includes('%'))) return undefined;
  const bytes = library.parse(text).toByteArray();
  const bits = bytes.length === 4 ? 32 : 128;
  return new Network(bits, BigInt(`0x${Buffer.from(bytes).toString('hex')}`), bits, false);
}

function parseNetwork(value: Value): Network | undefined {
  if (typeof value === 'boolean' || value === null || value instanceof Dict) return undefined;
  const [host = '', suffix, extra] = textOf(value).split('/');
  // The library behind the real filter reads bare numbers and short forms, and differently by version.
  if (/^\d+(\.\d+){0,2}$/.test(host)) throw unmodelled(`the address ${brief(value)}`);
  const address = extra === undefined ? parseAddress(host) : undefined;
  if (!address || suffix === undefined) return address;
  const mask = parseAddress(suffix)?.address.toString(2).padStart(address.bits, '0');
  const prefix = /^\d+$/.test(suffix) ? Number(suffix) : mask && /^1*0*$/.test(mask) ? mask.replaceAll('0', '').length : Infinity;
  return prefix <= address.bits ? new Network(address.bits, address.address, prefix) : undefined;
}

function usable(net: Network): [bigint, bigint] | undefined {
  return net.size === 1n ? undefined : net.size === 2n ? [net.first, net.last] : [net.first + 1n, net.last - 1n];
}

function answer(net: Network, query: string, value: Value): Value {
  const { address, first, last, size } = net;
  const isHost = size <= 2n || address !== first;
  const range = usable(net);
  if (!range && /(?<!size)_usable$/.test(query)) throw valueError(`${brief(value)} is no network`);
  switch (query) {
    case '':
      return net.hasPrefix ? net.cidr() : net.text();
    case 'address':
    case 'ip':
      return isHost || (net.bits === 128 && size > 1n) ? net.text() : null;
    case 'host':
      return size <= 2n || address !== first ? net.cidr() : null;
    case 'address/prefix':
    case 'host/prefix':
      return size <= 2n || (address !== first && address !== last) ? net.cidr() : false;
    case 'bool':
      return true;
    case 'cidr':
      return net.cidr();
    case 'net':
      return size > 1n && address === first ? net.cidr() : null;
    case 'network':
    case 'network_id':
      return net.text(first);
    case 'subnet':
    case 'network/prefix':
      return net.cidr(first);
    case 'netmask':
      return net.text((1n << BigInt(net.bits)) - size);
    case 'hostmask':
    case 'wildcard':
      return net.text(size - 1n);
    case 'broadcast':
      return size > 2n ? net.text(last) : null;
    case 'prefix':
      return net.prefix;
    case 'size':
      return integer(size);
    case 'size_usable':
      return range ? integer(range[1] - range[0] + 1n) : 0;
    case 'first_usable':
      return range ? net.text(range[0]) : null;
    case 'last_usable':
      return range ? net.text(range[1]) : null;
    case 'range_usable':
      return range ? `${net.text(range[0])}-${net.text(range[1])}` : null;
    case 'next_usable':
      return range && address < range[1] ? net.text(address + 1n) : null;
    case 'previous_usable':
      return range && address > range[0] ? net.text(address - 1n) : null;
    case 'version':
      return net.bits === 32 ? 4 : 6;
    case 'type':
      return size > 1n && address === first ? 'network' : 'address';
    case 'wrap':
      return net.bits === 32 ? value : `[${net.text()}]${net.hasPrefix ? `/${net.prefix}` : ''}`;
  }
  if (/^-?\d+$/.test(query)) {
    const nth = BigInt(query) + (query.startsWith('-') ? last + 1n : first);
    return size === 1n ? (net.hasPrefix ? net.cidr() : net.text()) : nth >= first && nth <= last && net.cidr(nth);
  }
  const outer = /[.:]/.test(query) ? parseNetwork(query) : undefined;
  if (!outer) throw unmodelled(`the address query ${brief(query)}`);
  return outer.holds(net) ? value : null;
}

function query(value: Value, asked: Value, bits?: number): Value {
  if (Array.isArray(value)) return value.map((item) => query(item, asked, bits)).filter((item) => item !== false && item !== null);
  const net = value === '' ? undefined : parseNetwork(value);
  return net && (bits ?? net.bits) === net.bits ? answer(net, textOf(asked), value) : false;
}

function wrap(value: Value): Value {
  if (Array.isArray(value)) return value.map(wrap);
  return typeof value === 'string' && value.includes(':') ? query(value, 'wrap') || value : value;
}

function required(value: Value): Network {
  const net = parseNetwork(value);
  if (!net) throw valueError(`${brief(value)} is no IP address`);
  return net;
}

function add(value: Value, amount: Value): Value {
  const net = required(value);
  const address = net.address + BigInt(intOf(amount));
  if (address < 0n || address >> BigInt(net.bits) > 0n) throw valueError('the result is outside the address space');
  return net.text(address);
}

function nthHost(value: Value, index: Value): Value {
  const [net, at] = [parseNetwork(value), BigInt(intOf(typeof index === 'string' && /^-?\d+$/.test(index) ? Number(index) : index))];
  return net !== undefined && at < net.size && at >= -net.size && net.text(at < 0n ? net.last + 1n + at : net.first + at);
}

function named(name: string, signature: string, doc: string, run: (value: Value, ...args: Value[]) => Value): [string, Plugin] {
  return [
    `ansible.utils.${name} ansible.netcommon.${name} ${name}`,
    plugin(signature, 'any', doc, (_, value, ...args) => run(whollyKnown(value), ...args)),
  ];
}

export const networkFilters = (): Plugins =>
  Object.fromEntries([
    named(
      'ipaddr',
      "query=''",
      'The IP address or network if it is one, else false; or the part that the query names.',
      (value, asked = '') => query(value, asked),
    ),
    named('ipv4', "query=''", 'Like `ipaddr`, for IPv4 only.', (value, asked = '') => query(value, asked, 32)),
    named('ipv6', "query=''", 'Like `ipaddr`, for IPv6 only.', (value, asked = '') => query(value, asked, 128)),
    named('ipwrap', '', 'An IPv6 address in brackets; anything else as it is.', wrap),
    named('ipmath', 'amount', 'The address this many places further on.', add),
    named('nthhost', 'query', 'The address at this position in a network.', nthHost),
    named('network_in_network', 'test', 'Whether the network holds another network or address.', (value, other) =>
      required(value).holds(required(other)),
    ),
  ]);
