package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/yaml"
)

// CRDs is the path of the collection of CustomResourceDefinitions.
const CRDs = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"

// Do sends a request and returns the JSON answer. A body that starts with "{" goes byte for byte, and any other is YAML
// that is converted, as kubectl does. That of a PATCH is a merge patch. The server's errors are *apierrors.StatusError.
func (s *Server) Do(method, path, body string) (string, error) {
	if body != "" && !strings.HasPrefix(body, "{") {
		converted, err := yaml.YAMLToJSON([]byte(body))
		if err != nil {
			return "", err
		}
		body = string(converted)
	}
	request, err := http.NewRequest(method, s.Config.Host+path, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	request.Header.Set("Accept", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return string(answer), err
	}
	var status apierrors.StatusError
	if json.Unmarshal(answer, &status.ErrStatus) != nil {
		return "", fmt.Errorf("%s: %s", response.Status, answer)
	}
	return "", &status
}

// DryRun has the server judge an object for a collection, and returns it as it would be stored, or the refusal.
// An error that is no judgement of the object, such as an unknown path, fails the test.
func (s *Server) DryRun(t testing.TB, collection, object string) (stored string, refusal error) {
	t.Helper()
	stored, err := s.Do(http.MethodPost, collection+"?dryRun=All", object)
	if !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) && !apierrors.IsRequestEntityTooLargeError(err) {
		must(t, err)
	}
	return stored, err
}

// TryCRD creates a CRD, deletes it again, and returns the server's error if there was one.
// Unlike a dry run, it meets etcd's limit on size.
func (s *Server) TryCRD(t testing.TB, manifest string) error {
	t.Helper()
	created, err := s.Do(http.MethodPost, CRDs, manifest)
	if _, answered := errors.AsType[*apierrors.StatusError](err); answered {
		return err
	}
	must(t, err)
	s.deleteCRD(t, ParseCRD(t, created).Name)
	return nil
}

// InstallCRD creates a CRD from YAML or JSON, waits until it is served, and deletes it with its objects when the test ends.
// It returns the path of the collection in the storage version, in the namespace "default" if the kind has namespaces.
func (s *Server) InstallCRD(t testing.TB, manifest string) (collection string) {
	t.Helper()
	created, err := s.Do(http.MethodPost, CRDs, manifest)
	must(t, err)
	crd := ParseCRD(t, created)
	t.Cleanup(func() { s.deleteCRD(t, crd.Name) })
	for _, v := range crd.Spec.Versions {
		if v.Served && (v.Storage || collection == "") {
			collection = "/apis/" + crd.Spec.Group + "/" + v.Name
		}
	}
	if collection == "" {
		t.Fatalf("%s serves no version", crd.Name)
	}
	if crd.Spec.Scope == apiextensionsv1.NamespaceScoped {
		collection += "/namespaces/default"
	}
	collection += "/" + crd.Spec.Names.Plural
	must(t, s.await(collection))
	return collection
}

func (s *Server) deleteCRD(t testing.TB, name string) {
	t.Helper()
	path := CRDs + "/" + name
	_, err := s.Do(http.MethodDelete, path, "")
	must(t, err)
	must(t, s.poll(func() error {
		_, err := s.Do(http.MethodGet, path, "")
		if apierrors.IsNotFound(err) {
			return nil
		}
		return errors.Join(fmt.Errorf("%s is still there", path), err)
	}))
}

// ParseCRD decodes a CRD from YAML or JSON.
func ParseCRD(t testing.TB, manifest string) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	crd := new(apiextensionsv1.CustomResourceDefinition)
	must(t, yaml.Unmarshal([]byte(manifest), crd))
	return crd
}
