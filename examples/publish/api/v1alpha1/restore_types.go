// Package v1alpha1 holds the kinds of the backup API that are on trial.
// +groupName=backups.example.com
package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Restore brings back the latest copy of a Backup, once.
// +kubebuilder:object:root=true
type Restore struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says what to bring back.
	// +required
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="make a new Restore instead"
	Spec RestoreSpec `json:"spec"`
}

// RestoreSpec says what to bring back.
type RestoreSpec struct {
	// backupName names a Backup in the same namespace.
	// +required
	// +kubebuilder:validation:MaxLength=253
	BackupName string `json:"backupName"`
}
