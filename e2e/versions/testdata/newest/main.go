// Newest prints why the validation of k8s.io/apiextensions-apiserver refuses each CRD file that it is given, as JSON by file name.
// It stands in for a server that is newer than the libraries which crdwright links.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
)

func main() {
	scheme := runtime.NewScheme()
	install.Install(scheme)
	decoder := serializer.NewCodecFactory(scheme).UniversalDecoder()
	refusals := map[string][]string{}
	for _, file := range os.Args[1:] {
		data, err := os.ReadFile(file)
		check(err)
		var crd apiextensions.CustomResourceDefinition
		check(runtime.DecodeInto(decoder, data, &crd))
		for _, err := range validation.ValidateCustomResourceDefinition(context.Background(), &crd) {
			refusals[file] = append(refusals[file], err.Detail)
		}
	}
	check(json.NewEncoder(os.Stdout).Encode(refusals))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
