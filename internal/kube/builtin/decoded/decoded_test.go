package decoded

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"

	"github.com/crdwright/crdwright/internal/kube"
	"github.com/crdwright/crdwright/internal/kube/builtin"
)

var update = flag.Bool("update", false, "write zeros.txt")

// kinds are those whose defaults are in defaults.txt.
var kinds = []any{
	appsv1.DaemonSet{}, appsv1.Deployment{}, appsv1.ReplicaSet{}, appsv1.StatefulSet{},
	autoscalingv1.HorizontalPodAutoscaler{}, autoscalingv2.HorizontalPodAutoscaler{}, batchv1.CronJob{}, batchv1.Job{},
	corev1.ConfigMap{}, corev1.LimitRange{}, corev1.Namespace{}, corev1.Node{}, corev1.PersistentVolume{}, corev1.PersistentVolumeClaim{},
	corev1.Pod{}, corev1.PodTemplate{}, corev1.ReplicationController{}, corev1.ResourceQuota{}, corev1.Secret{}, corev1.Service{},
	corev1.ServiceAccount{}, discoveryv1.EndpointSlice{}, networkingv1.Ingress{}, networkingv1.IngressClass{}, networkingv1.NetworkPolicy{},
	policyv1.PodDisruptionBudget{}, rbacv1.ClusterRole{}, rbacv1.ClusterRoleBinding{}, rbacv1.Role{}, rbacv1.RoleBinding{},
	schedulingv1.PriorityClass{}, storagev1.CSIDriver{}, storagev1.StorageClass{},
}

const zerosHeader = `# The fields of built-in types whose zero value is the same as none.
# FIELD is then left out, and FIELD=JSON is there all the same.
# Written from the Go types of k8s.io/api by: go test ./internal/kube/builtin/decoded -update
`

func TestZerosAreThoseOfGoTypes(t *testing.T) {
	lines := map[string]string{}
	for _, kind := range kinds {
		addLines(lines, reflect.TypeOf(kind))
	}
	want := zerosHeader + strings.Join(slices.Sorted(maps.Values(lines)), "\n") + "\n"
	if *update {
		if err := os.WriteFile("zeros.txt", []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, zerosText); diff != "" {
		t.Errorf("zeros.txt is out of date; run with -update:\n%s", diff)
	}
}

func marshalsItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]())
}

func addLines(lines map[string]string, t reflect.Type) {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Kind()) {
		t = t.Elem()
	}
	name := path.Base(path.Dir(t.PkgPath())) + "." + path.Base(t.PkgPath()) + "." + t.Name()
	if t.Kind() != reflect.Struct || marshalsItself(t) || lines[name] != "" {
		return
	}
	lines[name] = name
	words := []string{name}
	for _, f := range reflect.VisibleFields(t) {
		key, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		// The fields of an embedded struct that has a name, such as ObjectMeta, are not the type's own.
		if outer, _, _ := strings.Cut(t.Field(f.Index[0]).Tag.Get("json"), ","); key == "" || len(f.Index) > 1 && outer != "" {
			continue
		}
		if word := zeroOf(key, f.Type, strings.Contains(options, "omitempty")); word != "" {
			words = append(words, word)
		}
		// An object's own status is unknown as a whole.
		if key != "status" || t.Name() == "PersistentVolumeClaim" {
			addLines(lines, f.Type)
		}
	}
	lines[name] = strings.Join(words, " ")
}

func zeroOf(key string, t reflect.Type, omitEmpty bool) string {
	isNullable := slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Kind())
	switch {
	case isNullable && omitEmpty:
		return ""
	case isNullable || marshalsItself(t):
		// Servers differ in whether a null counts as present.
		return key + "=" + unknownIfAbsent
	case t.Kind() == reflect.Struct:
		return key + "={}"
	case omitEmpty:
		return key
	}
	zero, _ := json.Marshal(reflect.Zero(t).Interface())
	return key + "=" + string(zero)
}

func TestDefaultsNameFields(t *testing.T) {
	schemas := builtin.Of(kube.Newest)
	for name, entries := range defaults() {
		if _, ok := zeros()[name]; !ok {
			t.Errorf("%s is not in zeros.txt", name)
			continue
		}
		for _, e := range entries {
			n := schemas.Type("io.k8s.api." + name).Schema
			for key := range strings.SplitSeq(e.path, ".") {
				if target := schemas.Resolve(n); target != nil {
					n = target.Schema
				}
				if key == "*" {
					n = n.Items
				} else if n = n.Property(key); n == nil {
					t.Fatalf("%s has no %s", name, e.path)
				}
			}
			if e.value != unknownIfAbsent && e.value != mayGrow && !json.Valid([]byte(e.value)) {
				t.Errorf("%s %s: %q is not JSON", name, e.path, e.value)
			}
		}
	}
}
