version: 1
crd:
  omitToolVersion: true
