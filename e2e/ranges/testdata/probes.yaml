# What TestTable needs to build a valid object around each integer field. A definition is called by any end of its name.

# Where the objects of a kind are created. ~ is the namespace.
collections:
  APIService: apiservices
  CSIDriver: csidrivers
  CSINode: csinodes
  CertificateSigningRequest: certificatesigningrequests
  apps.v1.ControllerRevision: ~/controllerrevisions
  CronJob: ~/cronjobs
  CustomResourceDefinition: customresourcedefinitions
  DaemonSet: ~/daemonsets
  Deployment: ~/deployments
  EndpointSlice: ~/endpointslices
  Endpoints: ~/endpoints
  Event: ~/events
  FlowSchema: flowschemas
  HorizontalPodAutoscaler: ~/horizontalpodautoscalers
  Ingress: ~/ingresses
  Job: ~/jobs
  Lease: ~/leases
  MutatingWebhookConfiguration: mutatingwebhookconfigurations
  NetworkPolicy: ~/networkpolicies
  Node: nodes
  PersistentVolume: persistentvolumes
  Pod: ~/pods
  PodDisruptionBudget: ~/poddisruptionbudgets
  PodTemplate: ~/podtemplates
  PriorityLevelConfiguration: prioritylevelconfigurations
  ReplicaSet: ~/replicasets
  ReplicationController: ~/replicationcontrollers
  resource.v1.ResourceClaim: ~/resourceclaims
  resource.v1.ResourceClaimTemplate: ~/resourceclaimtemplates
  resource.v1.ResourceSlice: resourceslices
  Service: ~/services
  ServiceAccount: ~/serviceaccounts
  StatefulSet: ~/statefulsets
  v1.ValidatingAdmissionPolicy: validatingadmissionpolicies
  ValidatingWebhookConfiguration: validatingwebhookconfigurations
  VolumeAttachment: volumeattachments

# The routes that are not written by a create or through /status. Each has an object named "stored".
requests:
- {routes: 'v1\.Scale spec', method: PATCH, path: /apis/apps/v1/namespaces/default/deployments/stored/scale}
- {routes: 'v1\.Scale spec', method: PATCH, path: /apis/apps/v1/namespaces/default/replicasets/stored/scale}
- {routes: 'v1\.Scale spec', method: PATCH, path: /apis/apps/v1/namespaces/default/statefulsets/stored/scale}
- {routes: 'v1\.Scale spec', method: PATCH, path: /api/v1/namespaces/default/replicationcontrollers/stored/scale}
- {routes: 'v1\.TokenRequest spec', method: POST, path: /api/v1/namespaces/default/serviceaccounts/stored/token}
- {routes: 'v1\.Pod spec\.ephemeralContainers', method: PATCH, path: /api/v1/namespaces/default/pods/stored/ephemeralcontainers}
- {routes: 'Configuration spec\.exempt', method: PATCH, path: /apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations/exempt}

# The routes that take no value at all.
closed:
- '\.ephemeralContainers\.(ports|lifecycle|\w+Probe)'
- 'template\.spec\.ephemeralContainers'
- '(Deployment|DaemonSet|ReplicaSet|StatefulSet|ReplicationController) spec\.template\.spec\.activeDeadlineSeconds'
- 'readinessProbe\.terminationGracePeriodSeconds'
- 'inlineVolumeSpec'

# A valid value of each definition. "Definition a.b" is a merge patch for it, where the route goes on through a.b.
seeds:
  # Workloads
  Pod: {spec: &pod {containers: [{name: main, image: i}]}}
  PodTemplate: {template: {spec: *pod}}
  Deployment: &workload
    spec:
      selector: {matchLabels: {a: b}}
      template: &template {metadata: {labels: {a: b}}, spec: *pod}
  DaemonSet: *workload
  ReplicaSet: *workload
  StatefulSet: *workload
  ReplicationController: {spec: {template: *template}}
  Job: &job {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: i}]}}}}
  CronJob: {spec: {schedule: "@daily", jobTemplate: *job}}
  ControllerRevision: {data: {}}
  DeploymentStrategy: {type: RollingUpdate}
  DaemonSetUpdateStrategy: {type: RollingUpdate}
  StatefulSetUpdateStrategy: {type: RollingUpdate}
  RollingUpdateDaemonSet maxUnavailable: {maxSurge: 1}
  JobSpec backoffLimitPerIndex: &indexed {completionMode: Indexed, completions: 1}
  JobSpec successPolicy: *indexed
  JobSpec maxFailedIndexes: {completionMode: Indexed, completions: 1, backoffLimitPerIndex: 1}
  PodFailurePolicyRule: {action: Ignore}
  PodFailurePolicyOnExitCodesRequirement: {operator: In}

  # Pods
  PodSpec initContainers: {initContainers: [{name: init, image: i, restartPolicy: Always}]}
  EphemeralContainer: {name: debug, image: i}
  Container restartPolicyRules: {restartPolicy: Never}
  ContainerRestartRule: {action: Restart}
  ContainerRestartRuleOnExitCodes: {operator: In}
  ContainerPort: {containerPort: 80}
  Probe: {exec: {command: [c]}}
  Probe grpc: {exec: null}
  Probe httpGet: {exec: null}
  Probe tcpSocket: {exec: null}
  Toleration: {operator: Exists, effect: NoExecute}
  TopologySpreadConstraint: {maxSkew: 1, topologyKey: k, whenUnsatisfiable: DoNotSchedule}
  PreferredSchedulingTerm: {preference: {}}
  WeightedPodAffinityTerm: {podAffinityTerm: {topologyKey: k}}
  PodCondition: {type: Ready, status: "True"}
  ContainerStatus: {name: main}

  # Volumes
  Volume: {name: v}
  AWSElasticBlockStoreVolumeSource: {volumeID: v}
  GCEPersistentDiskVolumeSource: {pdName: v}
  ISCSIVolumeSource: &iscsi {targetPortal: p, iqn: "iqn.2001-04.com.example:v"}
  ISCSIPersistentVolumeSource: *iscsi
  FCVolumeSource: {wwids: [w]}
  ConfigMapVolumeSource: {name: c}
  ConfigMapProjection: {name: c}
  SecretVolumeSource: {secretName: s}
  SecretProjection: {name: s}
  KeyToPath: {key: k, path: p}
  DownwardAPIVolumeFile: {path: p, fieldRef: {fieldPath: metadata.name}}
  ServiceAccountTokenProjection: {path: p}
  PodCertificateProjection: {signerName: example.com/s, keyType: ED25519, credentialBundlePath: p}
  PodSpec volumes.projected: {serviceAccountName: s}
  PersistentVolume: {spec: {capacity: {storage: 1}, accessModes: [ReadWriteOnce], hostPath: {path: /p}}}
  PersistentVolumeSpec awsElasticBlockStore: {hostPath: null}
  PersistentVolumeSpec gcePersistentDisk: {hostPath: null}
  PersistentVolumeSpec iscsi: {hostPath: null}
  PersistentVolumeSpec fc: {hostPath: null}
  VolumeAttachment: {spec: {attacher: a, nodeName: node, source: {persistentVolumeName: v}}}
  VolumeAttachmentSource inlineVolumeSpec:
    persistentVolumeName: null
    inlineVolumeSpec: {accessModes: [ReadWriteOnce]}
  CSINodeDriver: {name: d, nodeID: node}

  # Networking
  Service: {spec: {type: LoadBalancer, ports: [{port: 80}]}}
  ServiceSpec ports.nodePort: {type: ExternalName, externalName: example.com}
  ServiceSpec healthCheckNodePort: {type: LoadBalancer, externalTrafficPolicy: Local}
  ServiceSpec sessionAffinityConfig: {sessionAffinity: ClientIP}
  EndpointSubset: {addresses: [{ip: 192.0.2.1}]}
  EndpointSlice: {addressType: IPv4}
  NetworkPolicyPort endPort: {port: 1}
  Ingress: {spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}
  IngressServiceBackend: {name: s}
  HTTPIngressPath: {path: /, pathType: Prefix}
  PortStatus: {protocol: TCP}
  IngressPortStatus: {protocol: TCP}
  Condition: {type: Ready, status: "True", reason: Ready, lastTransitionTime: "2020-01-01T00:00:00Z"}

  # Autoscaling
  HorizontalPodAutoscaler: {spec: {maxReplicas: 1, scaleTargetRef: &ref {apiVersion: apps/v1, kind: Deployment, name: d}}}
  v1.HorizontalPodAutoscaler spec.minReplicas:
    metadata:
      annotations:
        autoscaling.alpha.kubernetes.io/metrics: '[{"type":"External","external":{"metricName":"m","targetValue":"1"}}]'
  v2.HorizontalPodAutoscalerSpec minReplicas:
    metrics: [{type: External, external: {metric: {name: m}, target: {type: Value, value: 1}}}]
  MetricSpec containerResource: {type: ContainerResource, containerResource: {name: cpu, container: c}}
  MetricSpec resource: {type: Resource, resource: {name: cpu}}
  MetricSpec external: {type: External, external: {metric: {name: m}, target: {averageValue: 1}}}
  MetricSpec pods: {type: Pods, pods: {metric: {name: m}, target: {averageValue: 1}}}
  MetricSpec object: {type: Object, object: {metric: {name: m}, describedObject: *ref, target: {averageValue: 1}}}
  MetricTarget: {type: Utilization}
  HPAScalingPolicy: {type: Pods, value: 1, periodSeconds: 1}

  # Devices
  ResourceClaim: {spec: {}}
  DeviceRequest: {name: r}
  DeviceSubRequest: {name: s, deviceClassName: c}
  ExactDeviceRequest: {deviceClassName: c}
  DeviceToleration: {operator: Exists, effect: NoExecute}
  ResourceSlice: {spec: {driver: example.com, allNodes: true, pool: {name: p, resourceSliceCount: 1}}}
  Device: {name: d}

  # The API server's own kinds
  core.v1.Event: {involvedObject: {namespace: default}}
  APIService: {metadata: {name: v1.probes.example.com}, spec: {group: probes.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}
  ServiceReference: {namespace: default, name: s}
  MutatingWebhook: &webhook {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: s}}}
  ValidatingWebhook: *webhook
  ValidatingAdmissionPolicy:
    spec:
      matchConstraints: {resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [things], operations: [CREATE]}]}
      validations: [{expression: "true"}]
  CustomResourceDefinition:
    metadata: {name: things.stored.example.com}
    spec:
      group: stored.example.com
      scope: Cluster
      names: {plural: things, kind: Thing}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  CustomResourceDefinition spec: {metadata: {name: things.probe.example.com}, spec: {group: probe.example.com}}
  CustomResourceConversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1]}}
  CustomResourceColumnDefinition: {name: c, type: string, jsonPath: .c}
  FlowSchema: {spec: {priorityLevelConfiguration: {name: p}}}
  PriorityLevelConfiguration: {spec: {type: Limited, limited: {limitResponse: {type: Reject}}}}
  PriorityLevelConfiguration spec.exempt: {metadata: {name: exempt}, spec: {type: Exempt, limited: null}}
  LimitResponse queuing: {type: Queue, queuing: {handSize: 1}}
  authentication.v1.TokenRequest: {metadata: {name: stored}}
  CertificateSigningRequest:
    spec:
      signerName: example.com/s
      usages: [client auth]
      request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUE1FTUNBUUF3RURFT01Bd0dBMVVFQXd3RmNISnZZbVV3S2pBRkJnTXJaWEFESVFCamhnUU9TMitXOGtCWgpSeWhuZERSRVpOT1N0WC9EWTBXM1hYTGZncXJLTEtBQU1BVUdBeXRsY0FOQkFPRUdpTWcxdTliZ3RoL1NhUzJlCkoraUpRemJRNEtRTkR5Tms1V053SkM0bnk1N0pXLytYTFFONkFwbk5EUXN5Zk00Znd3STI3TjBSVXlKMGFpZ0sKRVFZPQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
