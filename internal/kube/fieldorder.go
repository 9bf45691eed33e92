package kube

import (
	"encoding/json"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdwright/crdwright/internal/api/schema"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// InFieldOrder returns a schema as the API's Go type writes it: keywords in the order of its fields, not of the alphabet.
func InFieldOrder(n *schema.Node) (jsonval.Value, error) {
	var e jsonval.Encoder
	n.Write(&e)
	var typed apiextensionsv1.JSONSchemaProps
	if err := json.Unmarshal(e.Bytes(), &typed); err != nil {
		return jsonval.Value{}, err
	}
	data, err := json.Marshal(typed)
	if err != nil {
		return jsonval.Value{}, err
	}
	return jsonval.Parse(data)
}
