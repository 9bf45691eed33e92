package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	v2 "example.com/backup/api/v2"
)

// timeZoneAnnotation holds the one field that v1 lacks, so that a client of v1 does not drop it.
const timeZoneAnnotation = "example.com/time-zone"

// ConvertTo converts a Backup to the hub.
func (b *Backup) ConvertTo(hub conversion.Hub) error {
	to := hub.(*v2.Backup)
	to.ObjectMeta = *b.ObjectMeta.DeepCopy()
	to.Spec = v2.BackupSpec{Schedule: b.Spec.Cron, TimeZone: b.Annotations[timeZoneAnnotation], Keep: b.Spec.Keep}
	delete(to.Annotations, timeZoneAnnotation)
	return nil
}

// ConvertFrom converts a Backup from the hub.
func (b *Backup) ConvertFrom(hub conversion.Hub) error {
	from := hub.(*v2.Backup)
	b.ObjectMeta = *from.ObjectMeta.DeepCopy()
	b.Spec = BackupSpec{Cron: from.Spec.Schedule, Keep: from.Spec.Keep}
	if from.Spec.TimeZone != "" {
		metav1.SetMetaDataAnnotation(&b.ObjectMeta, timeZoneAnnotation, from.Spec.TimeZone)
	}
	return nil
}
