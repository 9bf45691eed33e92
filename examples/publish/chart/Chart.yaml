apiVersion: v2
name: backup
description: The CRDs, roles and webhooks of an example operator
version: 0.1.0
