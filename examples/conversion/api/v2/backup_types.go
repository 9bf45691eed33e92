// Package v2 is the storage version of the backup API, and the hub of its conversions.
// +groupName=example.com
package v2

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Backup copies a volume on a schedule.
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +crdwright:conversion:service=backup-webhook,namespace=default,port=9443
type Backup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec BackupSpec `json:"spec"`
}

// BackupSpec says when a backup runs.
// +kubebuilder:object:generate=true
type BackupSpec struct {
	// schedule is a cron expression. In v1 it is named cron.
	// +kubebuilder:validation:MinLength=1
	Schedule string `json:"schedule"`

	// timeZone is that of the schedule, such as Europe/Oslo. v1 has none.
	// +crdwright:keepInAnnotation
	TimeZone string `json:"timeZone,omitempty"`

	// keep is how many copies are kept.
	Keep *int32 `json:"keep,omitempty"`
}
