apiVersion: validate.example.test/v1
kind: Gadget
metadata:
  name: one
  generateName: gadget-
  labels: {tier: web}
  annotations: {example.test/note: any text}
  finalizers: [example.test/cleanup]
spec:
  id: abc
  replicas: 2
  most: 3
  step: 1
  ratio: 1.5
  policy: Always
  note: abc
  paused: true
  since: "2026-01-02T03:04:05Z"
  address: 10.0.0.1
  key: YQ==
  surge: 50%
  tags: [a, web]
  steps: [1, 2]
  ports: [{port: 1, name: web}, {port: 2, protocol: UDP}]
  weights: {a: 1, example.test/b: 2}
  source: {url: a}
  size: 2
  free: {known: {a: b}, other: [1]}
  template: {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {a: b}}, spec: {}}
status: {replicas: 1, phase: Ready}
