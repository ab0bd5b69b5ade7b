export { removedFromAnsible } from '../modules/removed-from-ansible';
