crds:
  enabled: true
  # Leave the CRDs, and so all objects, in the cluster when the release is removed.
  keep: true
  alpha: false
certManager:
  enabled: false
podWebhook:
  failurePolicy: Ignore
  timeoutSeconds: 5
