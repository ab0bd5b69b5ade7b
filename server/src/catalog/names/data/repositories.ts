/** Ids of dnf and yum repositories, enabled or not. */
export const REPOSITORIES = `
crb:
  crb  in rocky>=9 almalinux>=9 centos>=9  no el<=8 rhel>=9 oracle>=9 fedora amazon openeuler  @model
  powertools  in rocky=8 almalinux=8  no el=7 rhel=8 oracle=8 el>=9 fedora amazon openeuler  @model
  PowerTools  no el fedora amazon openeuler (the id has been in lower case since EL 8.3)  @model
  codeready-builder-for-rhel-8-x86_64-rpms  in rhel=8  no rhel=7 rhel>=9 rocky almalinux centos oracle fedora amazon  @model
  codeready-builder-for-rhel-9-x86_64-rpms  in rhel=9  no rhel<=8 rhel>=10 rocky almalinux centos oracle fedora amazon  @model
  codeready-builder-for-rhel-10-x86_64-rpms  in rhel=10  no rhel<=9 rocky almalinux centos oracle fedora amazon  @model
  ol8_codeready_builder  in oracle=8  no oracle>=9 rhel rocky almalinux centos fedora amazon  @model
  ol9_codeready_builder  in oracle=9  no oracle=8 oracle>=10 rhel rocky almalinux centos fedora amazon  @model
  ol10_codeready_builder  in oracle=10  no oracle<=9 rhel rocky almalinux centos fedora amazon  @model
  rhel-7-server-optional-rpms  in rhel=7  no rhel>=8 rocky almalinux centos oracle fedora amazon  @model
epel:
  epel  in rhel rocky almalinux centos amazon=2 from epel-release  no fedora amazon=2023 (EPEL is not built for it)  @model
  ol8_developer_EPEL  in oracle=8 from oracle-epel-release-el8  no oracle>=9 rhel rocky almalinux centos  @model
  ol9_developer_EPEL  in oracle=9 from oracle-epel-release-el9  no oracle=8 oracle>=10 rhel rocky almalinux centos  @model
epel-modular  no el=7 el>=9 fedora amazon  @model
baseos:
  baseos  in rocky almalinux centos>=9  no centos=7 rhel oracle fedora amazon  @model
  base  in centos=7  no rhel rocky almalinux centos>=9 oracle fedora amazon  @model
  BaseOS  no rocky almalinux centos (the id has been in lower case since EL 8.3)  @model
  rhel-7-server-rpms  in rhel=7  no rhel>=8 rocky almalinux centos oracle fedora amazon  @model
  rhel-8-for-x86_64-baseos-rpms  in rhel=8  no rhel=7 rhel>=9 rocky almalinux centos oracle fedora amazon  @model
  rhel-9-for-x86_64-baseos-rpms  in rhel=9  no rhel<=8 rhel>=10 rocky almalinux centos oracle fedora amazon  @model
  rhel-10-for-x86_64-baseos-rpms  in rhel=10  no rhel<=9 rocky almalinux centos oracle fedora amazon  @model
  ol8_baseos_latest  in oracle=8  no oracle>=9 rhel rocky almalinux centos  @model
  ol9_baseos_latest  in oracle=9  no oracle=8 oracle>=10 rhel rocky almalinux centos  @model
appstream:
  appstream  in rocky almalinux centos>=9  no centos=7 rhel oracle fedora amazon  @model
  AppStream  no rocky almalinux centos (the id has been in lower case since EL 8.3)  @model
  rhel-8-for-x86_64-appstream-rpms  in rhel=8  no rhel=7 rhel>=9 rocky almalinux centos oracle fedora amazon  @model
  rhel-9-for-x86_64-appstream-rpms  in rhel=9  no rhel<=8 rhel>=10 rocky almalinux centos oracle fedora amazon  @model
  rhel-10-for-x86_64-appstream-rpms  in rhel=10  no rhel<=9 rocky almalinux centos oracle fedora amazon  @model
  ol8_appstream  in oracle=8  no oracle>=9 rhel rocky almalinux centos  @model
  ol9_appstream  in oracle=9  no oracle=8 oracle>=10 rhel rocky almalinux centos  @model
extras:
  extras  in centos=7 rocky almalinux  no centos>=9 rhel oracle fedora amazon  @model
  extras-common  in centos>=9  no centos=7 rhel rocky almalinux oracle  @model
  rhel-7-server-extras-rpms  in rhel=7  no rhel>=8 rocky almalinux centos oracle fedora amazon  @model
high-availability:
  highavailability  in rocky>=9 almalinux>=9 centos>=9  no rocky=8 almalinux=8 centos=7 rhel oracle  @model
  ha  in rocky=8 almalinux=8  no rocky>=9 almalinux>=9 centos rhel oracle  @model
`;
