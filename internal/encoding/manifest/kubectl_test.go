package manifest

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// readByKubectl returns the objects of a text, by the libraries and the steps of kubectl.
func readByKubectl(t *testing.T, text string) (objects []any) {
	t.Helper()
	add := func(o runtime.Object) error {
		data, err := json.Marshal(o)
		objects = append(objects, nil)
		return errors.Join(err, json.Unmarshal(data, &objects[len(objects)-1]))
	}
	for d := yaml.NewYAMLOrJSONDecoder(strings.NewReader(text), 4096); ; {
		var raw runtime.RawExtension
		err := d.Decode(&raw)
		if errors.Is(err, io.EOF) {
			return objects
		} else if err == nil && len(raw.Raw) == 0 {
			continue
		}
		o, _, decodeErr := unstructured.UnstructuredJSONScheme.Decode(raw.Raw, nil, nil)
		if list, ok := o.(*unstructured.UnstructuredList); ok {
			err = list.EachListItem(add)
		} else if decodeErr == nil {
			err = add(o)
		}
		if err := errors.Join(err, decodeErr); err != nil {
			t.Fatalf("kubectl cannot read %q: %v", text, err)
		}
	}
}

func TestFilesAreReadAsByKubectl(t *testing.T) {
	const head = "apiVersion: v1\nkind: A\n"
	texts := []string{
		`{"apiVersion":"v1","kind":"A","a":[1.0,"\u00e9"]}` + "\n" + `{"apiVersion":"v1","kind":"B"}`,
		`{"kind":"PodList","apiVersion":"v1","items":[{"a":1},{"kind":"B","apiVersion":"v2"}]}`,
		"apiVersion: v1\nkind: PodList\nitems:\n- a: 1\n- a: |\n    b",
		"{apiVersion: v1, items: [{a: 1}], kind: PodList}",
		"apiVersion: v1\nitems:\n- {apiVersion: v1, kind: A}\n- apiVersion: v1\n  kind: B\n  a: |+\n    b\n\nkind: List",
	}
	for _, body := range []string{
		"a: |\n  b", "a: |-\n  b", "a: |+\n  b\n", "a: >\n  b\n  c", "a: >+\n  b\n\n  c\n  ", "a: |2\n    b\n  # c", "a: |\n  b\n# c", "a:\n- |\n  b",
		"a: b\n  c", "a: \"b\n  c\\\n  d\"", "a: 'b\n\n  c'", "a:", "a: &x {b: 1}\nc: {<<: *x}", "a: b # c", "a: b\t", "a: [b,\n  c,\n]", "a: é\u00a0",
	} {
		texts = append(texts, head+body, "# c\n---\n"+head+body+"\n--- # c\n\n---\n"+head+body, head+body+"\n---", head+body+"\n...")
	}
	for _, text := range texts {
		for _, text := range []string{text, text + "\n", text + "\n\n", strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text+"\n", "\n", "\r\n")} {
			var got []any
			if err := json.Unmarshal([]byte("["+strings.Join(outline(text, Options{AsSent: true}), ",")+"]"), &got); err != nil {
				t.Errorf("%q gives %s", text, outline(text, Options{}))
			} else if diff := cmp.Diff(readByKubectl(t, text), got); diff != "" {
				t.Errorf("%q (-kubectl +ours):\n%s", text, diff)
			}
		}
	}
}
