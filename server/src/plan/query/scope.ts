// What other layers may use to read variables as a step sees them.

export { conditionText, Evaluation, expandQuietly, valueOf } from '../scope/evaluation';
export { trailOf, type Trail } from '../scope/frame';
export { isGivenLevel, isOptionLevel, isUsersLevel, type Binding } from '../scope/layers';
export { findDataFile, readIncluded, readTemplate } from '../scope/lookups';
export { namesBehindArguments, namesBehindValue, namesInCondition, namesReadBy, originsOfText } from '../scope/reads';
export { Scope } from '../scope/scope';
export { isNoLog, isSecret } from '../scope/secrets';
