export { rejectedOption } from '../modules/rejected-option';
