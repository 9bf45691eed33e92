// Package sharedac stands for another project`s apply configurations.
package sharedac

type MappedApplyConfiguration struct {
	Key *string `json:"key,omitempty"`
}
