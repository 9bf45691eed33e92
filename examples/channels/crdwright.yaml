version: 1
packages: [./api/...]
gates: [Retries, Streams]
variants:
- name: standard
  annotations: {example.com/channel: standard}
- name: experimental
  gates: [Retries, Streams]
  annotations: {example.com/channel: experimental}
generate:
- {generator: object}
- {generator: crd, variant: standard, out: config/crd/standard}
- {generator: crd, variant: experimental, out: config/crd/experimental}
check:
  against: none # these tags are crdwright's own
  manifests: config/samples

crd:
  omitToolVersion: true
