import { baseName } from '../../base/paths';

// Programs of which one can take another's place in a command. Model-labelled.

const WITH_ANY = [
  'yum dnf',
  'update-grub update-grub2',
  'grub-mkconfig grub2-mkconfig',
  'grub-install grub2-install',
  'grub-set-default grub2-set-default',
  'update-alternatives alternatives',
  'python python2 python2.7 python3',
  'pip pip2 pip3',
  'apachectl apache2ctl',
].map((row) => row.split(' '));

const WITH_NONE = [...WITH_ANY, ['update-ca-certificates', 'update-ca-trust']];

/** `isBare`: the command gives it no arguments. */
export function isCalledAlike(program: string, other: string, isBare: boolean): boolean {
  return (isBare ? WITH_NONE : WITH_ANY).some((row) => row.includes(baseName(program)) && row.includes(other));
}
