package kube

import (
	"encoding/json"
	"errors"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation"
	strictjson "sigs.k8s.io/json"
)

// PatchWebhook applies a strategic merge patch to the JSON of one admission webhook.
// A field that the webhook does not have is an error.
func PatchWebhook(webhook, patch []byte, mutating bool) ([]byte, error) {
	if mutating {
		return patchAs[admissionv1.MutatingWebhook](webhook, patch)
	}
	return patchAs[admissionv1.ValidatingWebhook](webhook, patch)
}

func patchAs[T any](original, patch []byte) ([]byte, error) {
	// strategicpatch would say only that the document is invalid.
	if err := json.Unmarshal(patch, new(map[string]json.RawMessage)); err != nil {
		return nil, err
	}
	var typed T
	merged, err := strategicpatch.StrategicMergePatch(original, patch, typed)
	if err != nil {
		return nil, err
	}
	unknown, err := strictjson.UnmarshalStrict(merged, &typed)
	if err := errors.Join(append(unknown, err)...); err != nil {
		return nil, err
	}
	return json.Marshal(typed)
}

// IsWebhookName reports whether the API server takes a name for a webhook.
func IsWebhookName(name string) bool { return len(validation.IsFullyQualifiedName(nil, name)) == 0 }
