package config

// Rust configures the Rust bindings.
type Rust struct {
	Integers   string `json:"integers" enum:"narrow,wire" help:"narrow gives an integer the smallest type that holds its range; wire gives it i32 or i64. --integers overrides this."`
	WireFields []Text `json:"wireFields" help:"Fields that keep their wire type, each as Type.jsonName, such as ServiceBackendPort.number. A module path may precede the type."`
}
