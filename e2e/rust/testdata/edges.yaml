# POST /apis/apps/v1/namespaces/default/statefulsets
# Each document is a request that stores integers at the edges of what the server admits.
metadata: {name: edge}
spec:
  replicas: 2147483647
  revisionHistoryLimit: -2147483648
  selector: {matchLabels: {app: edge}}
  template:
    metadata: {labels: {app: edge}}
    spec: {containers: [{name: a, image: a}]}
---
# POST /apis/apps/v1/namespaces/default/deployments
metadata: {name: edge}
spec:
  replicas: 0
  selector: {matchLabels: {app: edge}}
  template:
    metadata: {labels: {app: edge}, generation: -9223372036854775808}
    spec: {priority: -2147483648, containers: [{name: a, image: a}]}
---
# POST /apis/batch/v1/namespaces/default/jobs
metadata: {name: edge}
spec:
  backoffLimit: 2147483647
  podFailurePolicy:
    rules: [{action: FailJob, onExitCodes: {operator: In, values: [-2147483648, 2147483647]}}]
  template:
    spec: {restartPolicy: Never, terminationGracePeriodSeconds: -9223372036854775808, containers: [{name: a, image: a}]}
---
# POST /apis/discovery.k8s.io/v1/namespaces/default/endpointslices
metadata: {name: edge}
addressType: IPv4
ports: [{name: high, port: 70000}, {name: low, port: -1}]
---
# POST /api/v1/namespaces/default/services
metadata: {name: edge}
spec:
  type: ExternalName
  externalName: example.com
  ports: [{port: 65535, nodePort: -2147483648}]
---
# POST /api/v1/namespaces/default/serviceaccounts
metadata: {name: edge}
---
# POST /api/v1/namespaces/default/pods
metadata: {name: edge}
spec:
  serviceAccountName: edge
  tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: -9223372036854775808}]
  containers:
  - name: a
    image: a
    ports: [{containerPort: 1}, {containerPort: 65535, hostPort: 65535}]
    securityContext: {runAsUser: 2147483647}
  volumes:
  - {name: fc, fc: {wwids: [a], lun: -2147483648}}
  - {name: token, projected: {defaultMode: 511, sources: [{serviceAccountToken: {path: t, expirationSeconds: 4294967296}}]}}
---
# PATCH /api/v1/namespaces/default/pods/edge/status
status:
  containerStatuses:
  - {name: a, restartCount: -1, state: {terminated: {exitCode: -2147483648, signal: -1}}}
---
# POST /api/v1/nodes
metadata: {name: edge}
status:
  daemonEndpoints: {kubeletEndpoint: {Port: -2147483648}}
  images: [{sizeBytes: -9223372036854775808}]
---
# POST /api/v1/namespaces/default/events
metadata: {name: edge}
involvedObject: {namespace: default}
count: -2147483648
---
# POST /apis/scheduling.k8s.io/v1/priorityclasses
metadata: {name: edge}
value: -2147483648
---
# POST /apis/networking.k8s.io/v1/namespaces/default/ingresses
metadata: {name: edge}
spec: {defaultBackend: {service: {name: a, port: {number: 1}}}}
---
# PATCH /apis/networking.k8s.io/v1/namespaces/default/ingresses/edge/status
status: {loadBalancer: {ingress: [{ip: 192.0.2.1, ports: [{port: 70000, protocol: TCP}]}]}}
