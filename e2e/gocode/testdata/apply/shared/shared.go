// Package shared has types that the API imports.
package shared

// Mapped has an apply configuration in the package sharedac.
type Mapped struct {
	Key string `json:"key,omitempty"`
}

// Plain has none.
type Plain struct {
	Notes []string `json:"notes,omitempty"`
}
