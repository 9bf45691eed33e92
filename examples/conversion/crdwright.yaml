version: 1
packages: [./api/...]
generate:
- {generator: object}
- {generator: conversion}
- {generator: crd}
check:
  against: none # these tags are crdwright's own

crd:
  omitToolVersion: true
