/** Packages that only their makers' own repositories have. */
export const PACKAGES_MAKERS = `
docker-ce-cli,docker-ce-rootless-extras,docker-buildx-plugin,docker-compose-plugin  no debian ubuntu el fedora amazon suse alpine arch
      by download.docker.com  @apt
containerd-by-docker:
  containerd.io  no debian ubuntu el fedora amazon suse alpine arch by download.docker.com  @apt
  containerd
kubelet,kubeadm  no debian ubuntu el amazon by pkgs.k8s.io  @apt
mongodb-org,mongodb-org-*,mongodb-mongosh  no most by repo.mongodb.org  @apt
gitlab-ce,gitlab-ee  no most by packages.gitlab.com  @apt
grafana-enterprise  no most by grafana.com  @apt
elasticsearch,kibana,logstash,filebeat,metricbeat,heartbeat-elastic,elastic-agent  no debian ubuntu el fedora amazon
      by artifacts.elastic.co  @apt
jenkins  no debian ubuntu el fedora amazon by pkg.jenkins.io  @apt
terraform  no debian ubuntu el fedora amazon by releases.hashicorp.com  @apt
google-chrome-stable  no most by dl.google.com  @apt
google-cloud-cli,google-cloud-sdk  no deb rh by packages.cloud.google.com  @apt
datadog-agent  no most by datadoghq.com  @apt
temurin-*  no deb el amazon by packages.adoptium.net  @apt
msodbcsql17,msodbcsql18,mssql-server,mssql-tools,mssql-tools18  no most by packages.microsoft.com  @apt
td-agent,fluent-package  no most by treasuredata.com  @apt
wazuh-agent,wazuh-manager  no deb rh by packages.wazuh.com  @apt
`;
