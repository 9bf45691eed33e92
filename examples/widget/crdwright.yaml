version: 1
packages: [./api/...]
generate:
- {generator: crd, omitToolVersion: true, out: config/crd/bases}
check:
  manifests: [config/samples]
  against: none # these tags are crdwright's own

lint:
  disable:
  # This API shows an unsigned port and a Duration, which its schema makes safe.
  - integers
  - nodurations
  options:
    conditions: {usePatchStrategy: Ignore, useProtobuf: Ignore}
    optionalfields:
      pointers: {preference: WhenRequired}
  exclude:
  # The status is optional, and must not be empty if it is there.
  - {rules: [nonpointerstructs], text: Widget\.Status}
