// Package v1 is the first version of the backup API.
// +groupName=example.com
// +crdwright:hub=v2
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Backup copies a volume on a schedule.
// +kubebuilder:object:root=true
type Backup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BackupSpec `json:"spec"`
}

// BackupSpec says when a backup runs.
// +kubebuilder:object:generate=true
type BackupSpec struct {
	// cron is a cron expression.
	// +kubebuilder:validation:MinLength=1
	// +crdwright:convertsTo=Schedule
	Cron string `json:"cron"`

	// keep is how many copies are kept.
	Keep *int32 `json:"keep,omitempty"`
}
