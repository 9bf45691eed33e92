// Roundtrip prints what each manager applies. Given the stored object, it prints what it extracts for each.
package main

import (
	"encoding/json"
	"log"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"

	v1 "example.test/m/api/v1"
	"example.test/m/api/v1/applyconfiguration"
	ac "example.test/m/api/v1/applyconfiguration/api/v1"
)

func main() {
	configs := applied()
	if len(os.Args) > 1 {
		configs = extracted(os.Args[1])
	}
	check(json.NewEncoder(os.Stdout).Encode(configs))
}

func applied() map[string]runtime.ApplyConfiguration {
	fleet := func() *ac.FleetApplyConfiguration { return ac.Fleet("north", "default") }
	return map[string]runtime.ApplyConfiguration{
		"alice": fleet().WithLabels(map[string]string{"a": "1"}).WithFinalizers("example.test/a").WithSpec(ac.FleetSpec().
			WithSize(0).WithOwner("alice").WithDepth(3).WithKey("k").WithTags("red").WithArgs("-v", "-x").WithData(1, 2).
			WithPorts(ac.Port().WithName("web").WithNumber(80)).
			WithCrews(map[string]ac.CrewApplyConfiguration{"day": *ac.Crew().WithCount(2)}).
			WithBudget(resource.MustParse("1Gi")).WithConfig(runtime.RawExtension{Raw: []byte(`{"a":{"b":[1]}}`)}).
			WithTemplate(ac.Template().WithLabels(map[string]string{"t": "1"}).WithImage("hull"))),
		"bob": fleet().WithLabels(map[string]string{"b": "2"}).WithFinalizers("example.test/b").WithSpec(ac.FleetSpec().
			WithMode("fast").WithTags("blue").WithLater(ac.Crew().WithCount(1)).WithSurge(intstr.FromString("5%")).
			WithPorts(ac.Port().WithName("web").WithProtocol("UDP").WithNumber(53)).
			WithCrews(map[string]ac.CrewApplyConfiguration{"night": *ac.Crew().WithCount(1)}).
			WithSelector(metaac.LabelSelector().WithMatchLabels(map[string]string{"s": "1"}))),
		"status": fleet().WithStatus(ac.FleetStatus().WithConditions(metaac.Condition().WithType("Ready").WithStatus("True").
			WithReason("Fine").WithMessage("fine").WithLastTransitionTime(metav1.NewTime(time.Unix(1e9, 0))))),
	}
}

func extracted(stored string) map[string]runtime.ApplyConfiguration {
	var fleet v1.Fleet
	check(json.Unmarshal([]byte(stored), &fleet))
	// structured-merge-diff before v6.3.2 panics on an inlined pointer that is nil.
	fleet.Spec.Extra = &v1.Extra{}

	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(v1.SchemeGroupVersion, &v1.Fleet{})
	_, err := applyconfiguration.NewTypeConverter(scheme).ObjectToTyped(&fleet)
	check(err)
	if _, ok := applyconfiguration.ForKind(fleet.GroupVersionKind()).(*ac.FleetApplyConfiguration); !ok {
		log.Fatal("ForKind does not know Fleet")
	}

	must := func(config *ac.FleetApplyConfiguration, err error) runtime.ApplyConfiguration {
		check(err)
		return config
	}
	return map[string]runtime.ApplyConfiguration{
		"alice": must(ac.ExtractFleet(&fleet, "alice")), "bob": must(ac.ExtractFleet(&fleet, "bob")), "status": must(ac.ExtractFleetStatus(&fleet, "status")),
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
