/** Columns: why, hosts, names, sources. For `preinstalled` the first name is the one that the host comes with. */
export const CONFLICTS = `
preinstalled  amazon=2023  curl-minimal curl curl-full  @model
renamed  rh  openshift-hyperkube openshift-kubelet  @model
versioned  rh  openvswitch2.17 openvswitch3.1  @model
`;
