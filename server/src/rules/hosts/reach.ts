export { reportAt } from '../visits/report';
