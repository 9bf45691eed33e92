package crd

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/crdwright/crdwright/e2e/harness"
)

// A drawn field has a type and markers by chance. Its test says what the source states, in Go and without a schema.
type drawn struct {
	goType  string
	markers []string
	// values are JSON that the Go type decodes.
	values []string
	tests  []func(value string) bool
}

func (d *drawn) state(marker string, test func(value string) bool) {
	d.markers, d.tests = append(d.markers, marker), append(d.tests, test)
}

func (d *drawn) meets(value string) bool {
	return !slices.ContainsFunc(d.tests, func(test func(string) bool) bool { return !test(value) })
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func drawNumber(r *rand.Rand) *drawn {
	d := &drawn{goType: oneOf(r, "int32", "int64", "int8", "float64", "resource.Quantity"), values: strings.Fields("-3 -2 -1 0 1 2 3 4 6")}
	bounds, isInteger := []float64{-2, -1, 0, 1, 2, 4}, strings.HasPrefix(d.goType, "int")
	if !isInteger {
		bounds = append(bounds, -1.5, -0.5, 0.5, 2.5)
		d.values = append(d.values, "-1.5", "-0.5", "0.25", "0.5", "2.5")
	}
	if d.goType == "resource.Quantity" {
		d.values = strings.Fields(`-2 -1 0 1 2 3 "-1500m" "-1" "0" "500m" "1" "2500m" "4" "1Ki"`)
	}
	number := func(value string) float64 {
		q := resource.MustParse(strings.Trim(value, `"`))
		return float64(q.MilliValue()) / 1000
	}
	for i, name := range []string{"Minimum", "Maximum"} {
		bound, sign := oneOf(r, bounds...), float64(1-2*i)
		within := func(value string) bool { return sign*number(value) >= sign*bound }
		switch form := r.IntN(5); {
		case form == 0:
		case form == 1 && isInteger:
			d.state(fmt.Sprintf("k8s:%s=%v", strings.ToLower(name), bound), within)
		case form == 2:
			d.state("v:Exclusive"+name+"=true", func(value string) bool { return number(value) != bound })
			fallthrough
		default:
			d.state(fmt.Sprintf("v:%s=%v", name, bound), within)
		}
	}
	if step := oneOf(r, 2.0, 3.0); r.IntN(5) == 0 {
		d.state(fmt.Sprint("v:MultipleOf=", step), func(value string) bool { return math.Mod(number(value), step) == 0 })
	}
	return d
}

func drawString(r *rand.Rand) *drawn {
	d := &drawn{goType: "string", values: strings.Fields(`"" "a" "ab" "A" "a-b" "a.b" "a/b" "äö" "abcde" "2024-01-02" ".."`)}
	state := func(marker string, test func(string) bool) {
		d.state(marker, func(value string) bool { return test(strings.Trim(value, `"`)) })
	}
	valid := func(check func(string) []string) func(string) bool {
		return func(s string) bool { return len(check(s)) == 0 }
	}
	n := 1 + r.IntN(4)
	for _, choice := range r.Perm(7)[:1+r.IntN(2)] {
		switch choice {
		case 0:
			state(fmt.Sprint(oneOf(r, "v:MinLength=", "k8s:minLength="), n), func(s string) bool { return utf8.RuneCountInString(s) >= n })
		case 1:
			state(fmt.Sprint(oneOf(r, "v:MaxLength=", "k8s:maxLength="), n), func(s string) bool { return utf8.RuneCountInString(s) <= n })
		case 2:
			state(fmt.Sprint("k8s:maxBytes=", n), func(s string) bool { return len(s) <= n })
		case 3:
			pattern := oneOf(r, `^a`, `b$`, `^[a-z]+$`)
			state("v:Pattern=`"+pattern+"`", regexp.MustCompile(pattern).MatchString)
		case 4:
			formats := map[string]func(string) []string{
				"short-name": content.IsDNS1123Label, "long-name": content.IsDNS1123Subdomain, "label-key": content.IsLabelKey,
				"label-value": content.IsLabelValue, "path-segment-name": content.IsPathSegmentName,
			}
			name := oneOf(r, slices.Sorted(maps.Keys(formats))...)
			state("k8s:format=k8s-"+name, valid(formats[name]))
		case 5:
			state("v:Enum=a;ab;abcde", func(s string) bool { return s == "a" || s == "ab" || s == "abcde" })
		case 6:
			state("v:Format=date", func(s string) bool {
				_, err := time.Parse(time.DateOnly, s)
				return err == nil
			})
		}
	}
	return d
}

// drawField returns a scalar, a list of scalars, or a map with constraints on its values or its keys.
func drawField(r *rand.Rand) *drawn {
	inner := oneOf(r, drawNumber, drawString)(r)
	var d drawn
	var form, wrapper, tagWrapper string
	switch shape := r.IntN(6); {
	case shape == 0:
		d.goType, form, wrapper, tagWrapper = "[]"+inner.goType, "[%s]", "v:items:", "k8s:eachVal=+"
		d.markers = []string{oneOf(r, "v:MaxItems=4", "k8s:maxItems=4", "listType=atomic")}
	case shape == 1:
		d.goType, form, wrapper, tagWrapper = "map[string]"+inner.goType, `{"a":%s}`, "crdwright:eachValue=+v:", "k8s:eachVal=+"
		d.markers = []string{oneOf(r, "v:MaxProperties=4", "k8s:maxProperties=4", "mapType=atomic")}
	case shape == 2 && inner.goType == "string":
		d.goType, form, wrapper, tagWrapper = "map[string]bool", `{%s:true}`, "crdwright:eachKey=+v:", "k8s:eachKey=+"
		d.markers = []string{oneOf(r, "v:MaxProperties=4", "mapType=atomic")}
	default:
		return inner
	}
	for _, marker := range inner.markers {
		if name, ok := strings.CutPrefix(marker, "v:"); ok {
			d.markers = append(d.markers, wrapper+name)
		} else {
			d.markers = append(d.markers, tagWrapper+marker)
		}
	}
	meets := map[string]bool{}
	for _, value := range inner.values {
		held := fmt.Sprintf(form, value)
		d.values, meets[held] = append(d.values, held), inner.meets(value)
	}
	d.tests = append(d.tests, func(value string) bool { return meets[value] })
	return &d
}

// fieldsWithFindings returns the name of a finding for each field of kindWith that has one, by the field's index.
func fieldsWithFindings(t *testing.T, source harness.Files) map[int]string {
	t.Helper()
	run := harness.Crdwright(t).In(harness.TempModule(t, source), "--format=json", "crd:floats=allow", "paths=./...", "output:none").Run(t)
	var report struct {
		Findings []struct {
			Name string
			Line int
		}
	}
	if err := json.Unmarshal([]byte(run.Stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, run.Stderr)
	}
	lines, nextField := strings.Split(source["v1/types.go"], "\n"), regexp.MustCompile(`(?m)^F(\d+) `)
	names := map[int]string{}
	for _, f := range report.Findings {
		match := nextField.FindStringSubmatch(strings.Join(lines[max(f.Line-1, 0):], "\n"))
		if f.Line == 0 || match == nil {
			t.Fatalf("a finding is at no field:\n%s", run.Stdout)
		}
		index, _ := strconv.Atoi(match[1])
		names[index] = f.Name
	}
	return names
}

// Under a clean --strict, the server admits exactly the values that meet the markers.
func TestDrawnConstraints(t *testing.T) {
	const seed, count = 1, 120
	r := rand.New(rand.NewPCG(seed, 0))
	var all []*drawn
	for range count {
		all = append(all, drawField(r))
	}
	source := func() harness.Files {
		var fields []field
		for _, d := range all {
			fields = append(fields, field{strings.Join(d.markers, "\n"), d.goType})
		}
		return kindWith("Drawn", fields, "")
	}
	for _, i := range slices.Backward(slices.Sorted(maps.Keys(fieldsWithFindings(t, source())))) {
		all = slices.Delete(all, i, i+1)
	}
	if len(all) < count/2 {
		t.Fatalf("only %d of %d fields have no finding", len(all), count)
	}

	kind := serve(t, "Drawn", source(), "--strict")
	verdicts := map[bool]int{}
	for i, d := range all {
		for _, value := range d.values {
			_, refusal := kind.try(t, i, value)
			verdicts[refusal == nil]++
			if d.meets(value) != (refusal == nil) {
				t.Errorf("%s under %q: %s meets the markers: %v, but the server says: %v", d.goType, d.markers, value, d.meets(value), refusal)
			}
		}
	}
	t.Logf("%d of %d fields had no finding; %d values were admitted and %d rejected", len(all), count, verdicts[true], verdicts[false])
	if verdicts[true] < count || verdicts[false] < count {
		t.Error("the draw tries too few values on one side")
	}
}
