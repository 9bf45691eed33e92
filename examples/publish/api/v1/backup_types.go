// Package v1 is version 1 of the backup API.
// +groupName=backups.example.com
package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Backup copies the volumes of a set of pods to a bucket, on a schedule.
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=bk
type Backup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says what to copy, where to, and when.
	// +required
	Spec BackupSpec `json:"spec"`

	// status is the outcome of the latest runs.
	// +optional
	Status BackupStatus `json:"status,omitzero"`
}

// BackupSpec says what to copy, where to, and when.
// +kubebuilder:validation:XValidation:rule="self.method != 'Incremental' || self.keep >= 2",message="an incremental backup must keep at least 2 copies"
type BackupSpec struct {
	// bucket receives the copies.
	// +required
	// +kubebuilder:validation:MinLength=3
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="the bucket cannot be changed"
	Bucket string `json:"bucket"`

	// method is how a copy is made.
	// +optional
	// +default="Full"
	Method Method `json:"method,omitempty"`

	// interval is the time between two runs.
	// +required
	Interval metav1.Duration `json:"interval"`

	// keep is the number of copies to keep.
	// +optional
	// +default=7
	// +kubebuilder:validation:Minimum=1
	Keep uint8 `json:"keep,omitempty"`

	// path is a template for the folder of a copy, such as `{{ .Namespace }}/{{ .Date }}`.
	// +optional
	// +default="{{ .Date }}"
	// +kubebuilder:validation:MaxLength=256
	Path string `json:"path,omitempty"`

	// selector chooses the pods. If it is omitted, all pods of the namespace are chosen.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`

	// volumes limits the backup to some volumes of those pods.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Volumes []Volume `json:"volumes,omitempty"`

	// trace makes the controller log each file.
	// +optional
	Trace bool `json:"trace,omitempty"`
}

// Method is a way to make a copy.
// +kubebuilder:validation:Enum=Full;Incremental
type Method string

// The methods.
const (
	// Full copies every file in every run.
	Full Method = "Full"
	// Incremental copies the files that have changed since the last run.
	Incremental Method = "Incremental"
)

// Volume is a volume of a pod.
type Volume struct {
	// name is that of the volume in the pod's spec.
	// +required
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// maxSize fails a run that would copy more.
	// +optional
	MaxSize *resource.Quantity `json:"maxSize,omitempty"`
}

// BackupStatus is the outcome of the latest runs.
type BackupStatus struct {
	// lastRun is when the latest run ended.
	// +optional
	LastRun *metav1.Time `json:"lastRun,omitempty"`

	// conditions holds the latest observations.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
