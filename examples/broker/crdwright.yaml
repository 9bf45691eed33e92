version: 1
packages: [./api/...]
generate:
- {generator: crd, omitToolVersion: true, out: config/crd/bases}
check:
  manifests: [config/samples]
  against: none # these tags are crdwright's own

markers:
# Keep the CRD small: the fields below override are documented with the built-in kinds.
- kind: Broker
  path: spec.override
  add: [crdwright:dropDescriptions]

# Wherever a Taint is used.
- type: k8s.io/api/core/v1.Taint
  field: key
  add:
  - kubebuilder:validation:MinLength=1
  - kubebuilder:validation:Pattern=`^([a-z0-9.-]+/)?[A-Za-z0-9_.-]+$`
- type: k8s.io/api/core/v1.TaintEffect
  add: [kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute]

# Only the listeners must be unprivileged; the ports below override are of the same type.
- kind: Broker
  path: spec.listeners.containerPort
  add:
  - kubebuilder:validation:Minimum=1024
  - kubebuilder:validation:Maximum=65535
