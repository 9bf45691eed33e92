apiVersion: poison.corpus.test/v1
kind: Poison
metadata: {name: one}
spec:
  quantity: 1Gi
  duration: 1h30m
  time: "2026-01-02T03:04:05Z"
  microTime: "2026-01-02T03:04:05.000000Z"
  intOrString: 1
  bytes: YQ==
  i8: 1
  i32: 1
  i64: 1
  u16: 1
  u32: 1
  u64: 1
  f32: 0.5
  f64: 0.5
  strInt: "1"
  number: 1
  rawExtension: {a: 1}
  json: [1]
  ip: 10.0.0.1
  resources: {cpu: 100m, memory: 2}
  template: {metadata: {labels: {a: b}}}
  probe: {httpGet: {port: web}, periodSeconds: 10}
  conditions: [{type: Ready, status: "True", reason: Done, message: "", lastTransitionTime: "2026-01-02T03:04:05Z"}]
