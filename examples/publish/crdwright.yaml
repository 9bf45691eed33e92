version: 1
packages: [./api/...]
generate:
- {generator: crd, layout: helm, out: chart/templates}
- {generator: rbac, roleName: manager, packages: [./...], layout: helm, out: chart/templates}
- {generator: webhook, packages: [./...], layout: helm, out: chart/templates}
- {generator: docs, out: reference}
check:
  against: none # these tags are crdwright's own

crd:
  toolVersion: example

conversion:
- {kinds: [Backup], service: webhook-service, namespace: system}

docs:
  title: Backup API
  hideFields: [BackupSpec.trace]

helm:
  service:
    name: '{{ include "backup.fullname" . }}-webhook'
    namespace: '{{ .Release.Namespace }}'
  objects:
  - labelsFrom: backup.labels
  - for: [crd]
    if: .Values.crds.enabled
    annotations:
    - {key: helm.sh/resource-policy, value: keep, if: .Values.crds.keep}
  - for: [crd]
    names: [Restore]
    if: .Values.crds.alpha
  - for: [crd]
    names: [Backup]
    annotations:
    - &injectCA
      key: cert-manager.io/inject-ca-from
      value: '{{ .Release.Namespace }}/{{ include "backup.fullname" . }}-cert'
      if: .Values.certManager.enabled
  - for: [webhook]
    annotations: [*injectCA]
  - for: [rbac, webhook]
    namePrefix: '{{ include "backup.fullname" . }}-'
    prefixResourceNames: [validating-webhook-configuration]
    namespace: '{{ .Release.Namespace }}'
  webhooks:
  - names: [mpod.*]
    failurePolicy: '{{ .Values.podWebhook.failurePolicy | default "Ignore" }}'
    timeoutSeconds: '{{ .Values.podWebhook.timeoutSeconds }}'
    namespaceSelectorFrom: backup.otherNamespaces
