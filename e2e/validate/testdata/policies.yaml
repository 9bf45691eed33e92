# Each item is the spec of a policy and that of its binding. By default the policy is for all resources, and the binding denies.
# One that is marked as live may leave an object unchecked. Every other must give the server's verdict on each.
cases:
- name: defaulted-replicas
  policy:
    matchConstraints: {resourceRules: [&workloads {apiGroups: [apps], apiVersions: [v1], operations: ["*"], resources: [deployments, statefulsets]}]}
    validations: [{expression: object.spec.replicas > 1, messageExpression: "'it has ' + string(object.spec.replicas)", message: too few}]
- name: variables
  policy:
    matchConstraints: {resourceRules: [*workloads]}
    variables:
    - {name: containers, expression: object.spec.template.spec.containers}
    - {name: unlimited, expression: "variables.containers.filter(c, !has(c.resources.limits)).map(c, c.name)"}
    - {name: unused, expression: object.nothing}
    validations: [{expression: size(variables.unlimited) == 0, messageExpression: "'no limits: ' + variables.unlimited.join(', ')"}]
- name: pull-policy
  policy:
    matchConstraints: {resourceRules: [*workloads]}
    validations: [{expression: "object.spec.template.spec.containers.all(c, c.imagePullPolicy == 'Always')"}]
- name: dropped-zero
  policy:
    matchConstraints: {resourceRules: [*workloads]}
    validations: [{expression: "!has(object.spec.template.spec.hostNetwork)"}]
- name: quantity
  policy:
    matchConstraints: {resourceRules: [&pods {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}
    validations: [{expression: "object.spec.containers.all(c, c.resources.?requests.cpu.orValue('') == '500m')"}]
- name: error-fails
  policy:
    validations: [{expression: object.metadata.labels.tier == 'web'}]
- name: error-ignored
  policy:
    failurePolicy: Ignore
    validations: [{expression: object.metadata.labels.tier == 'web'}]
- name: warns
  policy:
    validations: [{expression: "'tier' in object.metadata.labels", message: no tier}]
  binding: {validationActions: [Warn, Audit]}
- name: audits
  policy:
    validations: [{expression: "object.kind == 'ConfigMap'"}]
    auditAnnotations: [{key: tier, valueExpression: string(object.metadata.labels.tier)}]
  binding: {validationActions: [Audit]}
- name: conditions
  policy:
    matchConditions:
    - {name: tier, expression: object.metadata.labels.tier != 'db'}
    - {name: kind, expression: "request.kind.kind != 'Secret' && namespaceObject == null"}
    validations: [{expression: "request.resource.resource == 'deployments'"}]
- name: bad-message
  policy:
    validations:
    - {expression: "object.kind != 'Service'", messageExpression: "'a' + object.nothing", message: the plain message}
    - {expression: "object.kind != 'Secret'", messageExpression: "'two\\nlines'"}
- name: namespace-selector
  policy:
    validations: [{expression: "false"}]
  binding:
    matchResources:
      namespaceSelector: {matchLabels: {stage: prod}}
      objectSelector: {matchExpressions: [{key: tier, operator: NotIn, values: [db]}]}
- name: namespace-by-name
  policy:
    validations: [{expression: "false"}]
  binding:
    matchResources: {namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [prod, elsewhere]}]}}
- name: namespace-object
  policy:
    validations: [{expression: "namespaceObject == null || namespaceObject.metadata.name == request.namespace && request.namespace != 'dev'"}]
- name: namespace-labels
  live: true
  policy:
    validations: [{expression: "namespaceObject == null || namespaceObject.metadata.labels.stage == 'prod'"}]
- name: scope-and-names
  policy:
    matchConstraints:
      resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"], scope: Cluster}, *workloads]
      excludeResourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: ["*"], resources: ["*"], resourceNames: [small, reader]}]
    validations: [{expression: "false"}]
- name: exact-version
  policy:
    matchConstraints:
      matchPolicy: Exact
      resourceRules: [&oldAutoscalers {apiGroups: [autoscaling], apiVersions: [v1], operations: ["*"], resources: ["*"]}, *pods]
    validations: [{expression: "false"}]
- name: equivalent-version
  policy:
    matchConstraints: {resourceRules: [*oldAutoscalers]}
    validations: [{expression: "request.name != 'scaler'"}]
- name: converted
  live: true
  policy:
    matchConstraints: {resourceRules: [*oldAutoscalers]}
    validations: [{expression: "object.apiVersion == 'autoscaling/v1'"}]
- name: param-by-name
  policy:
    paramKind: &configMap {apiVersion: v1, kind: ConfigMap}
    matchConstraints: {resourceRules: [*workloads]}
    validations: [&withinParam {expression: "params != null && object.spec.replicas <= int(params.data.most)", messageExpression: "'over ' + params.data.most"}]
  binding: {paramRef: {name: limits, namespace: prod, parameterNotFoundAction: Deny}}
- name: params-by-label
  policy:
    paramKind: *configMap
    matchConstraints: {resourceRules: [*workloads]}
    validations: [*withinParam]
  binding: {paramRef: {selector: {matchLabels: {limits: "yes"}}, namespace: prod, parameterNotFoundAction: Allow}}
- name: param-beside-object
  live: true
  policy:
    paramKind: *configMap
    validations: [{expression: params.data.most == '3'}]
  binding: {paramRef: {name: limits, parameterNotFoundAction: Deny}}
- name: param-missing
  live: true
  policy:
    paramKind: *configMap
    validations: [{expression: "false"}]
  binding: {paramRef: {name: none, namespace: prod, parameterNotFoundAction: Allow}}
- name: param-not-named
  policy:
    paramKind: *configMap
    validations: [{expression: "params == null && object.kind != 'Pod'"}]
- name: transition
  policy:
    matchConstraints: {resourceRules: [*workloads, &gadgets {apiGroups: [validate.example.test], apiVersions: ["*"], operations: ["*"], resources: [gadgets]}]}
    validations: [{expression: "oldObject == null || request.operation == 'UPDATE' && object.spec.replicas >= oldObject.spec.replicas"}]
- name: custom-default
  policy:
    matchConstraints: {resourceRules: [*gadgets]}
    validations: [{expression: object.spec.most == 10}]
- name: secret
  policy:
    matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [secrets]}]}
    validations: [{expression: "object.type == 'Opaque' && !has(object.stringData) && object.data.a == 'Yg=='"}]
- name: sender-irrelevant
  policy:
    validations:
    - expression: "request.userInfo.username == 'nobody' || authorizer.path('/').check('get').allowed() || true"
    - expression: "request.userInfo.username != '' && object.kind != 'Service' || object.kind != 'Service'"
- name: sender
  live: true
  policy:
    matchConditions: [{name: person, expression: "!('system:masters' in request.userInfo.groups)"}]
    validations: [{expression: "false"}]
- name: authorizer
  live: true
  policy:
    validations: [{expression: "authorizer.requestResource.check('delete').allowed()"}]
- name: filled-in
  live: true
  policy:
    validations:
    - expression: "has(object.metadata.uid) && object.metadata.?creationTimestamp.hasValue()"
    - expression: "object.kind != 'Pod' || size(object.spec.tolerations) == 2 && object.spec.tolerations.exists(t, t.effect == 'NoExecute')"
    - expression: "object.kind != 'Job' || 'job-name' in object.spec.template.metadata.labels && size(object.spec.template.metadata.labels) > 1"
    - expression: "object.kind != 'Service' || object.spec.ports.all(p, p.targetPort == p.port)"
- name: host-path
  live: true
  policy:
    matchConstraints: {resourceRules: [*pods]}
    validations: [{expression: "!has(object.spec.volumes) || object.spec.volumes.all(v, !has(v.hostPath))"}]

# These are stored, and among the files.
stored:
- {apiVersion: v1, kind: Namespace, metadata: {name: prod, labels: {stage: prod}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: dev, labels: {stage: dev}}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: limits, namespace: prod, labels: {limits: "yes"}}, data: {most: "3"}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: strict, namespace: prod, labels: {limits: "yes"}}, data: {most: "1"}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: limits, namespace: dev}, data: {most: "9"}}

# These are stored, and are given with --old.
old:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: shrinks, namespace: prod, labels: {tier: web}}
  spec: &two
    replicas: 2
    selector: &selector {matchLabels: {app: a}}
    template: &template {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: "registry.test:5000/a"}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: grows, namespace: prod}, spec: {selector: *selector, template: *template}}

objects:
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: shrinks, namespace: prod, labels: {tier: db}}, spec: {selector: *selector, template: *template}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: grows, namespace: prod}, spec: *two}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: small, namespace: dev, labels: {tier: web}}, spec: {selector: *selector, template: *template}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: large, namespace: prod, labels: {tier: web}}
  spec:
    replicas: 5
    selector: *selector
    template:
      metadata: {labels: {app: a}}
      spec: {hostNetwork: false, containers: [{name: a, image: "a:1", resources: {limits: {cpu: 1}}}]}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, namespace: prod, labels: {tier: db}}
  spec:
    serviceName: db
    selector: *selector
    template: {metadata: {labels: {app: a}}, spec: {hostNetwork: true, containers: [{name: a, image: "a:latest", resources: {limits: {}}}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: mounts, namespace: dev}
  spec:
    hostNetwork: true
    containers: [{name: a, image: a, ports: [{containerPort: 80}], resources: {limits: {cpu: 0.5}}}]
    volumes: [{name: empty}, {name: host, hostPath: {path: /}}]
- {apiVersion: v1, kind: Pod, metadata: {name: plain, namespace: prod, labels: {tier: web}}, spec: {containers: [{name: a, image: a}]}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: job, namespace: dev}, spec: {template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: prod, labels: {tier: web}}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Secret, metadata: {name: good, namespace: prod}, stringData: {a: b}}
- {apiVersion: v1, kind: Secret, metadata: {name: bad, namespace: prod, labels: {tier: db}}, data: {a: Yg==}, stringData: {a: c}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: other, namespace: dev}}
- {apiVersion: v1, kind: Namespace, metadata: {name: new, labels: {stage: prod, tier: web}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: elsewhere}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: reader, labels: {tier: web}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: scaler, namespace: dev}
  spec: &scaler {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
- {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: older, namespace: dev}, spec: *scaler}
- {apiVersion: validate.example.test/v1, kind: Gadget, metadata: {name: plain, namespace: dev}, spec: {id: a}}
- {apiVersion: validate.example.test/v1, kind: Gadget, metadata: {name: more, namespace: prod}, spec: {id: a, most: 11}}

# The specs of policies, of which the server refuses some.
compiled:
- {validations: [{expression: object.spec.replicas =< 5}]}
- {validations: [{expression: object.spec.paused}]}
- {validations: [{expression: " "}]}
- {validations: [{expression: params.a == 1}]}
- {validations: [{expression: params.a == 1}], paramKind: *configMap}
- {validations: [{expression: request.nothing == 1}]}
- {validations: [{expression: variables.a == 1}]}
- {validations: [{expression: variables.a == 1}], variables: [{name: a, expression: "1"}]}
- {validations: [{expression: variables.a == 1}], variables: [{name: a, expression: "'text'"}]}
- {validations: [{expression: "true"}], variables: [{name: a, expression: variables.b}, {name: b, expression: "1"}]}
- {validations: [{expression: "true"}], variables: [{name: a, expression: "true"}], matchConditions: [{name: a, expression: variables.a}]}
- {validations: [{expression: "true"}], matchConditions: [{name: a, expression: "1"}]}
- {validations: [{expression: "true", messageExpression: "1"}]}
- {validations: [{expression: "true", messageExpression: "authorizer.path('/').check('get').reason()"}]}
- {validations: [{expression: "[1].first().hasValue()"}]}
- {validations: [{expression: "isSemver('1.0.0')"}]}
- {validations: [{expression: "isIP('192.0.2.1')"}]}
- {validations: [{expression: "[1].all(i, v, v > i)"}]}
- {validations: [{expression: "'a'.matches('(')"}]}
- {auditAnnotations: [{key: a, valueExpression: "null"}]}
- {auditAnnotations: [{key: a, valueExpression: "true"}]}
