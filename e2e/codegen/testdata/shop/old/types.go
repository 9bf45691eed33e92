// +groupName=shop.example.com
// +kubebuilder:object:generate=true
// +k8s:conversion-gen=example.com/backup/shop/v2
// +k8s:defaulter-gen=TypeMeta
package old

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const DefaultPath = "/"

// +k8s:conversion-gen:explicit-from=net/url.Values
// +kubebuilder:object:root=true
type Options struct {
	metav1.TypeMeta `json:",inline"`
	// +default=ref(DefaultPath)
	Path   string   `json:"path,omitempty"`
	Follow bool     `json:"follow,omitempty"`
	Lines  *int64   `json:"lines,omitempty"`
	Args   []string `json:"args,omitempty"`
	Tree   *Node    `json:"-"`
}

type Node struct {
	Label    string
	Children []Node
	Sealed   *Sealed
}

type Sealed struct{ Node Node }

func SetDefaults_Node(n *Node) { n.Label += "+" }

// +k8s:defaulter-gen=covers
func SetDefaults_Sealed(*Sealed) {}
