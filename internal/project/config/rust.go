package config

// Rust configures the Rust bindings.
type Rust struct {
	Integers     string          `json:"integers" enum:"narrow,wire" help:"narrow gives an integer the smallest type that holds its range; wire gives it i32 or i64. --integers overrides this."`
	WireFields   []Text          `json:"wireFields" help:"Fields that keep their wire type, each as Type.jsonName, such as ServiceBackendPort.number. A module path may precede the type."`
	Names        map[string]Text `json:"names" help:"New names for types. A key is a type's name, or a path from a CRD's kind such as Widget.spec.ports. A module path may precede it."`
	BuiltinTypes []Text          `json:"builtinTypes" help:"Types of k8s-openapi, such as Toleration, to use in place of the structs that have their shapes. Of two that fit, the first counts."`
	Kube         string          `json:"kube" enum:"5,4,3" help:"The major version of kube-rs, which also decides that of k8s-openapi; by default the newest. --kube overrides this."`
	Derive       []Text          `json:"derive" help:"More traits to derive, each as TRAIT or TYPE=TRAIT. TYPE is a name in which * stands for any text, @struct or @enum."`
	Dependencies []Text          `json:"dependencies" help:"The crates of those derives, each as NAME@VERSION and any /FEATURE, such as strum@0.27/derive."`
	Variants     []Text          `json:"variants" help:"Names for the variants of enums, each as VALUE=NAME or TYPE.VALUE=NAME."`
}
