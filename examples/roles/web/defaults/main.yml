---
web_server_name: www.example.com
web_upstream_port: 8080

# Install htpasswd, for pages behind a password.
web_basic_auth: true
