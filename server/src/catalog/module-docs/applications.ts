/** Modules that need a Python library or a program which a host may lack. */
import type { ModuleEntries, ModuleEntry } from './entry';

/** Modules that share their requirements. */
function alike(requirements: Omit<ModuleEntry, 'doc'>, docs: Readonly<Record<string, string>>): ModuleEntries {
  return Object.fromEntries(Object.entries(docs).map(([name, doc]) => [name, { doc, ...requirements }]));
}

function running(program: string, docs: Readonly<Record<string, string>>): ModuleEntries {
  return alike({ needs: `The ${program} program.`, programs: [program] }, docs);
}

export const APPLICATION_MODULES: ModuleEntries = {
  ...alike({ needs: 'The helm program, and PyYAML in the host’s Python.', libraries: ['yaml:PyYAML'], programs: ['helm'] }, {
    helm: 'Installs, upgrades and removes a Helm release.',
    helm_info: 'Reads the state of a Helm release.',
    helm_repository: 'Adds or removes a Helm repository.',
  }),
  ...running('helm', { helm_plugin: 'Installs or removes a Helm plugin.' }),
  ...alike({ needs: 'The kubernetes and PyYAML libraries in the host’s Python.', libraries: ['kubernetes', 'yaml:PyYAML'] }, {
    k8s: 'Creates, changes and deletes Kubernetes objects.',
    k8s_info: 'Reads Kubernetes objects.',
    k8s_exec: 'Runs a command in a pod.',
    k8s_scale: 'Sets the number of replicas of a workload.',
    k8s_drain: 'Drains, cordons or uncordons a node.',
  }),
  ...alike({ needs: 'A running Docker daemon, and the requests library in the host’s Python.', libraries: ['requests'] }, {
    docker_container: 'Creates, starts and removes a Docker container.',
    docker_image: 'Pulls, builds and removes a Docker image.',
    docker_login: 'Logs in to a container registry.',
    docker_network: 'Creates or removes a Docker network.',
    docker_volume: 'Creates or removes a Docker volume.',
  }),
  ...alike({ needs: 'A running Docker daemon, and the docker library in the host’s Python.', libraries: ['docker'] }, {
    docker_swarm: 'Creates, joins or leaves a swarm.',
  }),
  ...running('docker', { docker_compose_v2: 'Starts and stops a Compose project.' }),
  ...running('podman', { podman_container: 'Creates, starts and removes a Podman container.', podman_image: 'Pulls or builds an image.' }),
  ...alike({ needs: 'PyMySQL, or the older mysqlclient, in the host’s Python.', libraries: ['pymysql:PyMySQL'] }, {
    mysql_db: 'Creates, drops, dumps and imports a MySQL or MariaDB database.',
    mysql_user: 'Sets up a MySQL or MariaDB account and its privileges.',
    mysql_query: 'Runs SQL on MySQL or MariaDB.',
    mysql_info: 'Reads the state of a MySQL or MariaDB server.',
    mysql_replication: 'Sets up and controls replication.',
    mysql_variables: 'Reads or sets a server variable.',
  }),
  ...alike({ needs: 'psycopg2, or psycopg 3, in the host’s Python.', libraries: ['psycopg2'] }, {
    postgresql_db: 'Creates, drops, dumps and restores a PostgreSQL database.',
    postgresql_user: 'Sets up a PostgreSQL role.',
    postgresql_privs: 'Grants or revokes PostgreSQL privileges.',
    postgresql_ext: 'Adds or removes a PostgreSQL extension.',
    postgresql_schema: 'Creates or drops a PostgreSQL schema.',
    postgresql_query: 'Runs SQL on PostgreSQL.',
  }),
  ...alike({ needs: 'The cryptography library in the host’s Python.', libraries: ['cryptography'] }, {
    openssl_privatekey: 'Makes a private key.',
    openssl_publickey: 'Writes the public half of a private key.',
    openssl_csr: 'Makes a certificate signing request.',
    openssl_pkcs12: 'Makes or unpacks a PKCS#12 archive.',
    x509_certificate: 'Makes or signs a certificate.',
    x509_certificate_info: 'Reads a certificate.',
  }),
  ...alike({ needs: 'The pymongo library in the host’s Python.', libraries: ['pymongo'] }, {
    mongodb_user: 'Sets up a MongoDB account.',
    mongodb_replicaset: 'Sets up a MongoDB replica set.',
  }),
  ...alike({ needs: 'The libvirt and lxml libraries in the host’s Python.', libraries: ['libvirt:libvirt-python', 'lxml'] }, {
    virt: 'Defines, starts and stops a libvirt guest.',
    virt_net: 'Sets up a libvirt network.',
    virt_pool: 'Sets up a libvirt storage pool.',
  }),
  expect: { doc: 'Runs a command and answers its prompts.', needs: 'The pexpect library in the host’s Python.', libraries: ['pexpect'] },
  htpasswd: { doc: 'Edits a password file for a web server.', needs: 'The passlib library in the host’s Python.', libraries: ['passlib'] },
  xml: { doc: 'Reads or edits an XML file.', needs: 'The lxml library in the host’s Python.', libraries: ['lxml'] },
  ...running('git', { git: 'Checks out a Git repository.' }),
  ...running('svn', { subversion: 'Checks out a Subversion repository.' }),
  ...running('make', { make: 'Runs a target of a Makefile.' }),
  ...running('patch', { patch: 'Applies a patch.' }),
  ...running('npm', { npm: 'Installs or removes Node.js packages.' }),
  ...running('gem', { gem: 'Installs or removes Ruby gems.' }),
  ...running('pipx', { pipx: 'Installs Python applications, each in its own virtual environment.' }),
};
