package marker

// The markers of the object generator.
var (
	ObjectRoot = &Def{
		Name: "kubebuilder:object:root", Scope: OnType, Value: &Arg{Type: BoolArg}, Generator: Object, Category: "object",
		Help: "The type is a whole Kubernetes object, and gets DeepCopyObject.",
	}
	ObjectGenerate = &Def{
		Name: "kubebuilder:object:generate", Scope: OnPackage | OnType, Value: &Arg{Type: BoolArg}, Generator: Object, Category: "object",
		Help: "Whether deep copies are written, for every type of the package or for this one.",
	}
	DeepCopyGen = &Def{
		Name: "k8s:deepcopy-gen", Scope: OnPackage | OnType, Value: &Arg{Type: RawArg}, Generator: Object, Category: "object",
		Prefer: ObjectGenerate.Name,
		Help:   "deepcopy-gen's switch: package on a package, and true or false on a type.",
	}
	DeepCopyInterfaces = &Def{
		Name: "k8s:deepcopy-gen:interfaces", Scope: OnType, Value: &Arg{}, Repeats: true, Generator: Object, Category: "object",
		Prefer: ObjectRoot.Name,
		Help:   "With the value k8s.io/apimachinery/pkg/runtime.Object, the same as kubebuilder:object:root=true.",
	}

	objectDefs = []*Def{ObjectRoot, ObjectGenerate, DeepCopyGen, DeepCopyInterfaces}
)

// IsRoot reports whether the markers of a type make it a whole Kubernetes object.
func (s Set) IsRoot() bool {
	if m := s.First(ObjectRoot); m != nil {
		return m.Value.IsTrue()
	}
	for m := range s.All(DeepCopyInterfaces) {
		if m.Value.Text == "k8s.io/apimachinery/pkg/runtime.Object" {
			return true
		}
	}
	return false
}
