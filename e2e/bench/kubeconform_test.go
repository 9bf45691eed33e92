package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crdwright/crdwright/e2e/harness"
)

// application is the objects of one small application. Its first argument is a number.
const application = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-%[1]d
  namespace: default
  labels:
    app.kubernetes.io/name: shop
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: shop
    spec:
      securityContext:
        runAsUser: 1000
      containers:
      - name: shop
        image: example.com/shop:1.%[1]d
        args: ["--port", "8443"]
        ports:
        - name: https
          containerPort: 8443
        env:
        - name: MODE
          value: production
        readinessProbe:
          httpGet:
            path: /ready
            port: https
        resources:
          requests:
            cpu: 100m
            memory: 256Mi
---
apiVersion: v1
kind: Service
metadata:
  name: shop-%[1]d
  namespace: default
spec:
  selector:
    app.kubernetes.io/name: shop
  ports:
  - name: https
    port: 443
    targetPort: 8443
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-%[1]d
  namespace: default
data:
  settings.ini: |
    [shop]
    number = %[1]d
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop-%[1]d
  namespace: default
spec:
  rules:
  - host: shop-%[1]d.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: shop-%[1]d
            port:
              number: 443
---
apiVersion: widgets.example.com/v1
kind: Widget
metadata:
  name: shop-%[1]d
  namespace: default
spec:
  image: example.com/shop:1.%[1]d
  port: 8443
  memory: 256Mi
  timeout: 1m30s
  maxReplicas: 5
`

const objectsOfApplication = 5

// mixed returns a folder with objects in manifests/, a number of applications to each file, and the example's CRD in crds/.
func mixed(b *testing.B, objects, perFile int) string {
	files := harness.Files{"crds/widgets.yaml": harness.ReadFiles(b, harness.Root(b, "examples", "widget"))[widgetCRD]}
	for first := 0; first < objects/objectsOfApplication; first += perFile {
		var text strings.Builder
		for i := range perFile {
			fmt.Fprintf(&text, application, first+i)
		}
		files[fmt.Sprintf("manifests/%d.yaml", first)] = text.String()
	}
	dir := b.TempDir()
	files.Write(b, dir)
	return dir
}

// peerSchemas returns the schemas of an application's kinds in the form that kubeconform
// downloads for -strict: each stands alone, is closed to unknown fields, and admits null.
func peerSchemas(b *testing.B) harness.Files {
	server := harness.StartServer(b)
	text, err := server.Do(http.MethodGet, "/openapi/v2", "")
	var document struct{ Definitions map[string]map[string]any }
	if err != nil || json.Unmarshal([]byte(text), &document) != nil {
		b.Fatal("cannot read the server's OpenAPI document: ", err)
	}
	var standalone func(s map[string]any) map[string]any
	standalone = func(s map[string]any) map[string]any {
		if ref, ok := s["$ref"].(string); ok {
			if strings.HasSuffix(ref, ".IntOrString") || strings.HasSuffix(ref, ".Quantity") {
				return map[string]any{"type": []string{"string", "number", "null"}}
			}
			s = document.Definitions[strings.TrimPrefix(ref, "#/definitions/")]
		}
		out := map[string]any{}
		for key, value := range s {
			switch child, _ := value.(map[string]any); key {
			case "type":
				out[key] = []any{value, "null"}
			case "items", "additionalProperties":
				out[key] = standalone(child)
			case "properties":
				properties := map[string]any{}
				for name, property := range child {
					properties[name] = standalone(property.(map[string]any))
				}
				out[key], out["additionalProperties"] = properties, false
			case "description":
			default:
				out[key] = value
			}
		}
		return out
	}
	var widget map[string]any
	crd, _ := json.Marshal(harness.ParseCRD(b, harness.ReadFiles(b, harness.Root(b, "examples", "widget"))[widgetCRD]).Spec.Versions[0].Schema.OpenAPIV3Schema)
	if err := json.Unmarshal(crd, &widget); err != nil {
		b.Fatal(err)
	}
	document.Definitions["Widget"] = widget
	files := harness.Files{}
	for _, name := range []string{"io.k8s.api.apps.v1.Deployment", "io.k8s.api.core.v1.Service", "io.k8s.api.core.v1.ConfigMap", "io.k8s.api.networking.v1.Ingress", "Widget"} {
		data, _ := json.Marshal(standalone(document.Definitions[name]))
		files[strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])+".json"] = string(data)
	}
	return files
}

func validateMixed(b *testing.B, dir string) func() harness.Result {
	return func() harness.Result {
		return harness.Crdwright(b).In(dir, "validate", "--strict", "--crds", "crds", "manifests").MustRun(b)
	}
}

// BenchmarkKubeconform has kubeconform as its baseline, on 10,000 objects.
func BenchmarkKubeconform(b *testing.B) {
	peer := harness.Build(b, "KUBECONFORM_BIN", harness.Root(b, "e2e", "peers", "kubeconform"), "github.com/yannh/kubeconform/cmd/kubeconform")
	schemas := b.TempDir()
	// The server stops at the end of this step, so that it takes no time from the others.
	b.Run("schemas", func(b *testing.B) {
		for b.Loop() {
			peerSchemas(b).Write(b, schemas)
		}
	})
	for _, files := range []int{1, 2000} {
		b.Run(fmt.Sprint("files/", files), func(b *testing.B) {
			dir := mixed(b, 10000, 10000/objectsOfApplication/files)
			command := peer.In(dir, "-strict", "-schema-location", schemas+"/{{.ResourceKind}}.json", "manifests")
			harness.Compare(b, func() harness.Result { return command.MustRun(b) }, validateMixed(b, dir))
		})
	}
	// As in BenchmarkValidateScaling, the larger input is the baseline.
	b.Run("scaling", func(b *testing.B) {
		harness.Compare(b, validateMixed(b, mixed(b, 100000, 100)), validateMixed(b, mixed(b, 10000, 100)))
	})
}
