// Package v1beta1 is the deprecated version of the backup API.
// +groupName=backups.example.com
package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Backup copies the volumes of all pods in its namespace to a bucket.
// +kubebuilder:object:root=true
// +kubebuilder:deprecatedversion:warning="use backups.example.com/v1"
type Backup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says where to copy to, and when.
	// +required
	Spec BackupSpec `json:"spec"`
}

// BackupSpec says where to copy to, and when.
type BackupSpec struct {
	// bucket receives the copies.
	// +required
	Bucket string `json:"bucket"`

	// hours is the time between two runs.
	// +required
	// +kubebuilder:validation:Minimum=1
	Hours int32 `json:"hours"`
}
