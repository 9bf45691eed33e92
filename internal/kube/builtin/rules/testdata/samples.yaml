# Objects that the server admits, from the version in their annotation "since" on. cases.tsv changes them into ones that it refuses.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: meta
    finalizers: [orphan, example.com/keep]
    annotations: {controller.kubernetes.io/pod-deletion-cost: "5", container.apparmor.security.beta.kubernetes.io/a: runtime/default}
    ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: c, uid: "1", controller: true}]
  spec:
    containers: &one [{name: a, image: a}]
    serviceAccountName: web
    nodeName: node-1
    hostname: web
    subdomain: shop
    restartPolicy: OnFailure
    dnsPolicy: None
    dnsConfig: {nameservers: [192.0.2.1, 192.0.2.2, 192.0.2.3], searches: [example.com.], options: [{name: ndots}]}
    hostAliases: [{ip: 192.0.2.1, hostnames: [a.example.com]}]
    shareProcessNamespace: true
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: containers}
  spec:
    strategy: {type: Recreate}
    selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [a]}, {key: old, operator: DoesNotExist}]}
    template:
      metadata: {labels: {app: web, tier: a}, annotations: {example.com/a: b}}
      spec:
        restartPolicy: Always
        priorityClassName: high
        runtimeClassName: gvisor
        preemptionPolicy: Never
        terminationGracePeriodSeconds: 20
        initContainers:
        - {name: init, image: a}
        - {name: sidecar, image: a, restartPolicy: Always, startupProbe: {exec: {command: [a]}}, lifecycle: {postStart: {exec: {command: [a]}}}}
        containers:
        - name: web
          image: a
          imagePullPolicy: Always
          terminationMessagePolicy: File
          ports: [{name: http, containerPort: 80, hostPort: 80}, {name: dns, containerPort: 53, hostPort: 53, protocol: UDP, hostIP: 0.0.0.0}]
          livenessProbe: {httpGet: {port: http, scheme: HTTPS, httpHeaders: [{name: X-A, value: b}]}, terminationGracePeriodSeconds: 5}
          readinessProbe: {tcpSocket: {port: http}}
          lifecycle: {preStop: {sleep: {seconds: 10}}, postStart: {httpGet: {port: 80}}}
        - {name: other, image: a, ports: [{containerPort: 81, hostPort: 81}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: env}
  spec:
    containers:
    - name: a
      image: a
      env:
      - {name: A, value: a}
      - {name: B, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
      - {name: C, valueFrom: {resourceFieldRef: {resource: requests.memory, divisor: 1Mi}}}
      - {name: D, valueFrom: {secretKeyRef: {name: s, key: k}}}
      - {name: E, valueFrom: {configMapKeyRef: {name: c, key: k}}}
      - {name: F, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
      envFrom: [{prefix: P_, secretRef: {name: s}}, {configMapRef: {name: c}}]
      resources:
        requests: {cpu: 500m, memory: 1Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
        limits: {cpu: 1, memory: 1Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi, ephemeral-storage: 1Gi}
    - {name: b, image: a, resources: {requests: {cpu: 2}, limits: {memory: 64Mi}}}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: security}
  spec:
    updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}}
    selector: &selector {matchLabels: {app: web}}
    template:
      metadata: &labels {labels: {app: web}}
      spec:
        hostPID: true
        os: {name: linux}
        securityContext:
          fsGroupChangePolicy: Always
          seccompProfile: {type: Localhost, localhostProfile: a/b.json}
          appArmorProfile: {type: Localhost, localhostProfile: a}
          sysctls: [{name: net.core.somaxconn, value: "1"}, {name: kernel/shm_rmid_forced, value: "1"}]
        containers:
        - {name: a, image: a, securityContext: {allowPrivilegeEscalation: false, privileged: false, procMount: Default, capabilities: {add: [CHOWN]}}}
        - {name: b, image: a, securityContext: {capabilities: {add: [CAP_SYS_ADMIN]}, seLinuxOptions: {level: s0}, seccompProfile: {type: Unconfined}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: host}
  spec: {hostNetwork: true, hostIPC: true, containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81}]}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: windows}
  spec:
    os: {name: windows}
    hostNetwork: true
    securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: a}}
    containers: [{name: a, image: a, securityContext: {runAsNonRoot: true, windowsOptions: {hostProcess: true}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: scheduling}
  spec:
    containers: *one
    nodeSelector: {example.com/disk: ssd}
    schedulingGates: [{name: a}, {name: example.com/b}]
    readinessGates: [{conditionType: example.com/a}]
    tolerations: [{operator: Exists}, {key: a, operator: Equal, value: b, effect: NoSchedule}, {key: c, effect: NoExecute, tolerationSeconds: 1}]
    topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: *selector, matchLabelKeys: [hash], nodeTaintsPolicy: Honor}
    - {maxSkew: 1, topologyKey: host, whenUnsatisfiable: DoNotSchedule, minDomains: 2, nodeAffinityPolicy: Ignore}
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchExpressions: [{key: a, operator: Gt, values: ["1"]}, {key: b, operator: Exists}, {key: c, operator: NotIn, values: [a, b]}]
            matchFields: [{key: metadata.name, operator: In, values: [a]}]
        preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: [a]}]}}]
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, namespaces: [a], labelSelector: *selector, namespaceSelector: {}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: volumes}
  spec:
    serviceAccountName: a
    containers:
    - name: a
      image: a
      volumeMounts:
      - {name: config, mountPath: /a, subPath: a, mountPropagation: HostToContainer}
      - {name: plain, mountPath: /b, subPathExpr: $(A)}
      volumeDevices: [{name: claim, devicePath: /dev/a}]
    volumes:
    - {name: plain}
    - {name: config, configMap: {name: c, items: [{key: k, path: a/b}]}}
    - {name: secret, secret: {secretName: s}}
    - {name: claim, persistentVolumeClaim: {claimName: c}}
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: host, hostPath: {path: /a, type: Directory}}
    - {name: nfs, nfs: {server: s, path: /a}}
    - {name: csi, csi: {driver: example.com, nodePublishSecretRef: {name: s}}}
    - name: own
      ephemeral: {volumeClaimTemplate: {metadata: *labels, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
    - name: all
      projected:
        sources:
        - secret: {name: s, items: [{key: k, path: a}]}
        - configMap: {name: c, items: [{key: k, path: b}]}
        - serviceAccountToken: {path: token}
        - downwardAPI:
            items: [{path: c, fieldRef: {fieldPath: metadata.labels}}, {path: d, resourceFieldRef: {containerName: a, resource: limits.cpu}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: disks}
  spec:
    containers: *one
    volumes:
    - {name: a, awsElasticBlockStore: {volumeID: a}}
    - {name: b, gcePersistentDisk: {pdName: a}}
    - {name: c, azureFile: {secretName: a, shareName: b}}
    - {name: d, iscsi: {targetPortal: a, iqn: "iqn.2001-04.com.example:a", lun: 0}}
    - {name: e, fc: {targetWWNs: [a], lun: 0}}
    - {name: f, cephfs: {monitors: [a]}}
    - {name: g, rbd: {monitors: [a], image: a}}
    - {name: h, azureDisk: {diskName: a, diskURI: "https://disks.example.test/a.vhd"}}
    - {name: i, cinder: {volumeID: a}}
    - {name: j, flexVolume: {driver: a}}
    - {name: k, gitRepo: {repository: a}}
    - {name: l, glusterfs: {endpoints: a, path: a}}
    - {name: m, photonPersistentDisk: {pdID: a}}
    - {name: "n", portworxVolume: {volumeID: a}}
    - {name: o, quobyte: {registry: "a:1", volume: a}}
    - {name: p, scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}}
    - {name: q, storageos: {volumeName: a}}
    - {name: r, vsphereVolume: {volumePath: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: newer, annotations: {since: "1.34"}}
  spec:
    hostUsers: false
    resources: {requests: {cpu: 1}, limits: {cpu: 2}}
    resourceClaims: [{name: gpu, resourceClaimName: a}, {name: nic, resourceClaimTemplateName: a}]
    securityContext: {supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: *selector, matchLabelKeys: [a], mismatchLabelKeys: [b]}]
    volumes: [{name: a, emptyDir: {}}]
    containers:
    - name: a
      image: a
      env: [{name: 1 a, value: a}]
      resources: {claims: [{name: gpu}], requests: {cpu: 1}, limits: {cpu: 2}}
      resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: RestartContainer}]
      securityContext: {procMount: Unmasked}
      volumeMounts: [{name: a, mountPath: /a, readOnly: true, recursiveReadOnly: Enabled}]
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: rolling}
  spec:
    strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}
    selector: *selector
    template: &template {metadata: *labels, spec: {containers: *one}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db}
  spec:
    serviceName: db
    podManagementPolicy: Parallel
    updateStrategy: {type: OnDelete}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    selector: *selector
    template:
      metadata: *labels
      # The claim replaces the volume, which is therefore not checked.
      spec: {containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /a}]}], volumes: [{name: data, azureFile: {}}]}
    volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]
- {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: a}, revision: 1, data: {a: b}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web}, spec: {selector: *selector, template: *template}}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: web}, spec: {selector: {app: web}, template: *template}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: indexed}
  spec:
    completionMode: Indexed
    completions: 3
    parallelism: 2
    backoffLimitPerIndex: 1
    maxFailedIndexes: 2
    podReplacementPolicy: Failed
    podFailurePolicy:
      rules:
      - {action: FailIndex, onExitCodes: {containerName: a, operator: In, values: [1, 2]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
    template: {spec: {restartPolicy: Never, containers: *one}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: manual}
  spec: {manualSelector: true, selector: *selector, template: &once {metadata: *labels, spec: {restartPolicy: OnFailure, containers: *one}}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: newer, annotations: {since: "1.34"}}
  spec: {completionMode: Indexed, completions: 5, managedBy: example.com/a, successPolicy: {rules: [{succeededIndexes: "0,2-3", succeededCount: 2}]}, template: *once}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: nightly}
  spec: {schedule: "*/5 3 * * MON-FRI", timeZone: Europe/Paris, concurrencyPolicy: Forbid, jobTemplate: {spec: {template: *once}}}
- apiVersion: v1
  kind: Service
  metadata: {name: balanced}
  spec:
    type: LoadBalancer
    selector: {app: web}
    externalTrafficPolicy: Local
    internalTrafficPolicy: Cluster
    healthCheckNodePort: 30100
    allocateLoadBalancerNodePorts: true
    loadBalancerClass: example.com/a
    loadBalancerSourceRanges: [192.0.2.0/24]
    externalIPs: [192.0.2.1]
    ipFamilies: [IPv4]
    ipFamilyPolicy: SingleStack
    ports: [{name: http, port: 80, targetPort: http, appProtocol: example.com/a, nodePort: 30101}, {name: dns, port: 53, protocol: UDP}]
- {apiVersion: v1, kind: Service, metadata: {name: headless}, spec: {clusterIP: None, clusterIPs: [None], selector: {app: web}}}
- {apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {type: ClusterIP, sessionAffinity: None, ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: example.com.}}
- {apiVersion: v1, kind: Endpoints, metadata: {name: e}, subsets: [{addresses: [{ip: 192.0.2.1, hostname: a, nodeName: a}], ports: [{name: a, port: 1}, {name: b, port: 2}]}]}
- apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  metadata: {name: e}
  addressType: IPv4
  endpoints: [{addresses: [192.0.2.1], hostname: a, nodeName: a}]
  ports: [{name: a, port: 1, protocol: TCP}]
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: web, annotations: {kubernetes.io/ingress.class: a}}
  spec:
    ingressClassName: a
    tls: [{hosts: ["*.example.com"], secretName: s}]
    rules:
    - host: "*.example.com"
      http:
        paths:
        - {path: /a, pathType: Exact, backend: {service: {name: web, port: {name: http}}}}
        - {pathType: ImplementationSpecific, backend: {resource: {apiGroup: example.com, kind: Bucket, name: a}}}
- apiVersion: networking.k8s.io/v1
  kind: IngressClass
  metadata: {name: a}
  spec: {controller: example.com/a, parameters: {apiGroup: example.com, kind: A, name: a, scope: Namespace, namespace: a}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: web}
  spec:
    podSelector: *selector
    policyTypes: [Ingress, Egress]
    ingress: [{from: [{podSelector: {}, namespaceSelector: *selector}], ports: [{port: http, protocol: TCP}]}]
    egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 100, endPort: 200}]}]
- {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {a.txt: b}, binaryData: {c: YQ==}}
- {apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: YQ==}, stringData: {tls.key: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: pull}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
- {apiVersion: v1, kind: Secret, metadata: {name: basic}, type: kubernetes.io/basic-auth, stringData: {username: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: ssh}, type: kubernetes.io/ssh-auth, data: {ssh-privatekey: YQ==}}
- {apiVersion: v1, kind: Secret, metadata: {name: token, annotations: {kubernetes.io/service-account.name: a}}, type: kubernetes.io/service-account-token}
- {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}, spec: {finalizers: [example.com/a]}}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: copy}
  spec:
    accessModes: [ReadWriteOncePod]
    volumeMode: Block
    storageClassName: fast
    selector: *selector
    resources: {requests: {storage: 1Gi}}
    dataSource: &snapshot {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: a}
    dataSourceRef: *snapshot
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: local}
  spec:
    capacity: {storage: 1Gi}
    accessModes: [ReadWriteOnce, ReadOnlyMany]
    persistentVolumeReclaimPolicy: Retain
    storageClassName: fast
    local: {path: /a}
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: csi}
  spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], csi: {driver: a.b, volumeHandle: a, nodePublishSecretRef: {name: a, namespace: b}}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: fast}
  provisioner: example.com/Disk
  reclaimPolicy: Retain
  volumeBindingMode: WaitForFirstConsumer
  allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]
- apiVersion: v1
  kind: ResourceQuota
  metadata: {name: q}
  spec:
    hard: {pods: 10, requests.cpu: 2, count/jobs.batch: 1}
    scopes: [NotTerminating]
    scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [a]}]}
- apiVersion: v1
  kind: LimitRange
  metadata: {name: l}
  spec:
    limits:
    - {type: Container, min: {cpu: 100m}, defaultRequest: {cpu: 200m}, default: {cpu: 1}, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 10}}
    - {type: PersistentVolumeClaim, max: {storage: 1Gi}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {maxUnavailable: 10%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: *selector}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: web}
  spec:
    maxReplicas: 5
    minReplicas: 2
    scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: web}
    behavior: {scaleUp: {selectPolicy: Max, policies: [{type: Percent, value: 1, periodSeconds: 1}]}}
    metrics:
    - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: ContainerResource, containerResource: {name: cpu, container: a, target: {type: Utilization, averageUtilization: 1}}}
    - {type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1}}}
    - {type: Object, object: {metric: {name: a}, describedObject: *target, target: {type: Value, value: 1}}}
    - {type: External, external: {metric: {name: a, selector: *selector}, target: {type: Value, value: 1}}}
- {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: old}, spec: {maxReplicas: 5, scaleTargetRef: *target}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{apiGroups: [""], resources: [pods], resourceNames: [a], verbs: [get]}]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: a}
  aggregationRule: {clusterRoleSelectors: [*selector]}
  rules: [{nonResourceURLs: [/metrics], verbs: [get]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: a}
  roleRef: {kind: Role, name: a}
  subjects: [{kind: User, name: A, apiGroup: rbac.authorization.k8s.io}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: a}
  roleRef: {kind: ClusterRole, name: a}
  subjects: [{kind: ServiceAccount, name: a, namespace: b, apiGroup: ""}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: a}
  webhooks:
  - name: a.example.com
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    matchPolicy: Exact
    reinvocationPolicy: IfNeeded
    admissionReviewVersions: [v1, v1beta1]
    clientConfig: {url: "https://webhook.example.test/a"}
    objectSelector: *selector
    matchConditions: [{name: a, expression: "object.metadata.name != request.namespace"}]
    rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: [a, a/b, "c/*"], operations: ["*"], scope: Namespaced}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: a}
  webhooks:
  - name: a.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {service: {namespace: a, name: a, path: /a/b}}
    rules: &things [{apiGroups: [example.com], apiVersions: [v1], resources: [things], operations: [CREATE, UPDATE]}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: a}
  spec:
    failurePolicy: Fail
    paramKind: {apiVersion: v1, kind: ConfigMap}
    matchConstraints: {resourceRules: *things, excludeResourceRules: [{apiGroups: [a], apiVersions: [v1], resources: [b], operations: [DELETE], resourceNames: [a]}]}
    variables: [{name: a, expression: "1"}]
    validations: [{expression: "true", message: a, reason: Forbidden}]
    auditAnnotations: [{key: a, valueExpression: "'a'"}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: a}
  spec: {policyName: a, validationActions: [Deny, Audit], paramRef: {name: a, parameterNotFoundAction: Deny}, matchResources: {matchPolicy: Exact}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1, preemptionPolicy: Never}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: a, scheduling: {nodeSelector: {a: b}, tolerations: [{operator: Exists}]}}
