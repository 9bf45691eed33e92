package config

// Rust configures the Rust bindings.
type Rust struct {
	Integers     string          `json:"integers" enum:"narrow,wire" help:"narrow gives an integer the smallest type that holds its range; wire gives it i32 or i64. --integers overrides this."`
	WireFields   []Text          `json:"wireFields" help:"Fields that keep their wire type, each as Type.jsonName, such as ServiceBackendPort.number. A module path may precede the type."`
	Names        map[string]Text `json:"names" help:"New names for types. A key is a type's name, or a path from a CRD's kind such as Widget.spec.ports. A module path may precede it."`
	BuiltinTypes []Text          `json:"builtinTypes" help:"Types of k8s-openapi, such as Toleration, to use in place of the structs that have their shapes. Of two that fit, the first counts."`
}
