// Package controller holds only the markers that a real controller would have.
package controller

// +kubebuilder:rbac:groups=backups.example.com,resources=backups;restores,verbs=get;list;watch
// +kubebuilder:rbac:groups=backups.example.com,resources=backups/status,verbs=update
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=validating-webhook-configuration,verbs=get;update
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update,namespace=system,roleName=leader-election

// +kubebuilder:webhook:name=vbackup.backups.example.com,path=/validate-backup,mutating=false,failurePolicy=fail,sideEffects=None,groups=backups.example.com,resources=backups,verbs=create;update,versions=v1,admissionReviewVersions=v1
// +kubebuilder:webhook:name=mpod.backups.example.com,path=/mutate-pod,mutating=true,failurePolicy=ignore,sideEffects=None,groups=core,resources=pods,verbs=create,versions=v1,admissionReviewVersions=v1
