# Valid objects of the built-in kinds, which the differential test changes.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: pod
    namespace: default
    labels: {app: web}
    annotations: {example.com/note: text}
    finalizers: [example.com/keep]
    ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: c, uid: "1"}]
  spec:
    activeDeadlineSeconds: 60
    terminationGracePeriodSeconds: 30
    nodeSelector: {disk: ssd}
    imagePullSecrets: [{name: pull}]
    hostAliases: [{ip: 192.0.2.1, hostnames: [a]}]
    readinessGates: [{conditionType: example.com/ready}]
    schedulingGates: [{name: wait}]
    os: {name: linux}
    dnsConfig: {options: [{name: ndots, value: "2"}]}
    securityContext:
      runAsUser: 1000
      runAsGroup: 1000
      fsGroup: 2000
      supplementalGroups: [3000]
      seccompProfile: {type: RuntimeDefault}
      sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
    tolerations: [{key: k, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]
    topologySpreadConstraints: [{maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]
        preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, preference: {}}]
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm: {topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}
    initContainers: [{name: init, image: busybox, command: [sh]}]
    containers:
    - name: web
      image: web:1
      args: [--port, "80"]
      ports: [{name: http, containerPort: 80, hostPort: 8080, protocol: TCP}]
      env:
      - {name: A, value: a}
      - {name: B, valueFrom: {secretKeyRef: {name: s, key: k, optional: true}}}
      - {name: C, valueFrom: {configMapKeyRef: {name: c, key: k}}}
      - {name: D, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      - {name: E, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
      envFrom: [{configMapRef: {name: c}}]
      resources: {requests: {cpu: 0.5, memory: 64Mi}, limits: {cpu: 2}}
      volumeMounts: [{name: config, mountPath: /config, readOnly: true}]
      livenessProbe: {httpGet: {path: /, port: 80, httpHeaders: [{name: A, value: b}]}, initialDelaySeconds: 5, successThreshold: 1, terminationGracePeriodSeconds: 5}
      readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 10, successThreshold: 2, failureThreshold: 3}
      startupProbe: {grpc: {port: 81}, timeoutSeconds: 1}
      lifecycle: {preStop: {sleep: {seconds: 5}}}
      securityContext: {runAsUser: 1000, runAsGroup: 1000, capabilities: {drop: [ALL]}, appArmorProfile: {type: RuntimeDefault}}
    volumes:
    - {name: config, configMap: {name: c, defaultMode: 420, items: [{key: k, path: p, mode: 256}]}}
    - {name: secret, secret: {secretName: s, defaultMode: 256}}
    - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
    - {name: host, hostPath: {path: /tmp}}
    - {name: claim, persistentVolumeClaim: {claimName: c}}
    - {name: nfs, nfs: {server: s, path: /p}}
    - {name: csi, csi: {driver: example.com}}
    - {name: fc, fc: {targetWWNs: [w], lun: 1}}
    - {name: info, downwardAPI: {defaultMode: 420, items: [{path: p, mode: 256, fieldRef: {fieldPath: metadata.name}}]}}
    - {name: all, projected: {defaultMode: 420, sources: [{secret: {name: s}}]}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 2
    revisionHistoryLimit: 3
    minReadySeconds: 0
    progressDeadlineSeconds: 600
    strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 25%}}
    selector: &selector {matchLabels: {app: web}}
    template: &template
      metadata: {labels: {app: web}, creationTimestamp: null}
      spec: {containers: [{name: web, image: web, ports: [{containerPort: 80}]}]}
  status: {replicas: 1}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    replicas: 3
    revisionHistoryLimit: 3
    serviceName: db
    ordinals: {start: 1}
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
    selector: *selector
    template: *template
    volumeClaimTemplates: [{metadata: {name: data}, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: *selector, template: *template, updateStrategy: {rollingUpdate: {maxUnavailable: 1}}}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: manual}
  spec: {selector: *selector, template: *template, minReadySeconds: 1, updateStrategy: {type: OnDelete, rollingUpdate: {maxUnavailable: 1}}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: {replicas: 1, selector: *selector, template: *template}}
- {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: r}, revision: 1, data: {any: [thing]}}
- apiVersion: batch/v1
  kind: Job
  metadata: {generateName: job-}
  spec: &job
    parallelism: 2
    completions: 2
    backoffLimit: 1
    activeDeadlineSeconds: 60
    ttlSecondsAfterFinished: 60
    podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: NotIn, values: [1]}}]}
    template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: nightly}
  spec: {schedule: "@daily", suspend: false, startingDeadlineSeconds: 60, successfulJobsHistoryLimit: 1, failedJobsHistoryLimit: 1, jobTemplate: {spec: *job}}
- apiVersion: v1
  kind: Service
  metadata: {name: web}
  spec:
    type: NodePort
    selector: {app: web}
    sessionAffinity: ClientIP
    sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
    ports: [{name: http, port: 80, targetPort: 8080, nodePort: 30080}]
- apiVersion: v1
  kind: Service
  metadata: {name: outside}
  spec: {type: ExternalName, externalName: example.com, sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}, ports: [{port: 80, targetPort: http}]}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a.b}, immutable: true, data: {a: b}, binaryData: {c: YQ==}}
- {apiVersion: v1, kind: Secret, metadata: {name: s}, type: Opaque, data: {a: YQ==}, stringData: {b: c}}
- {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: a}}, spec: {finalizers: [kubernetes]}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, automountServiceAccountToken: false, secrets: [{name: s}]}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: *claim}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk}
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: example.com, volumeHandle: h}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 10}}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: l}, spec: {limits: [{type: Container, max: {cpu: "2"}}]}}
- {apiVersion: v1, kind: Endpoints, metadata: {name: e}, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
- {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: e}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}], ports: [{port: 80}]}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web}
  spec:
    tls: [{hosts: [example.com], secretName: s}]
    defaultBackend: {service: {name: web, port: {name: http, number: 0}}}
    rules: [{host: example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: c}, spec: {controller: example.com/c}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: web}
  spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}], ports: [{port: 1, endPort: 65535}]}], egress: [{ports: [{port: 53}]}]}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 1, selector: *selector}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    minReplicas: 1
    maxReplicas: 5
    scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: web}
    metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}]
    behavior: {scaleDown: {stabilizationWindowSeconds: 60, policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
- {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {minReplicas: 1, maxReplicas: 5, targetCPUUtilizationPercentage: 80, scaleTargetRef: *target}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "web:read"}, rules: &rules [{apiGroups: [""], resources: [pods], verbs: [get]}]}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: Web, namespace: Ignored}, rules: *rules}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: web}
  roleRef: &role {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  subjects: [{kind: ServiceAccount, name: web}]
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: web}, roleRef: *role, subjects: [{kind: Group, name: g}]}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: example.com/disk, parameters: {a: b}}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: example.com}, spec: {tokenRequests: [{audience: a, expirationSeconds: 600}]}}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: r}, handler: h, overhead: {podFixed: {cpu: 1}}}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: l}, spec: {leaseDurationSeconds: 15, leaseTransitions: 1, renewTime: "2026-01-02T03:04:05.000000Z"}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: v}
  webhooks: &webhooks
  - name: a.example.com
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions: [v1]
    clientConfig: {caBundle: YQ==, service: {namespace: default, name: s, port: 443}}
    matchConditions: [{name: c, expression: "true"}]
    rules: &things [{apiGroups: [example.com], apiVersions: [v1], resources: [things], operations: [CREATE]}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: m}, webhooks: *webhooks}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: p}
  spec: {matchConstraints: {resourceRules: *things}, variables: [{name: v, expression: "1"}], validations: [{expression: "true"}]}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  metadata: {name: f}
  spec: {matchingPrecedence: 500, priorityLevelConfiguration: {name: p}}
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.things.example.com}
  spec: {group: things.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: things.example.com, labels: {a: b}}
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Thing, plural: things, shortNames: [th]}
    versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size, priority: 1}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              x-kubernetes-validations: [{rule: self.size > 0, message: positive}]
              properties:
                size: {type: integer, maximum: 5, default: 1}
                tags: {type: array, maxItems: 3, items: {type: string, maxLength: 5}}
                notes: {type: object, additionalProperties: {type: string}}
