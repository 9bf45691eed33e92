// Command webhook converts Backups between their versions.
package main

import (
	"flag"
	"log"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	v1 "example.com/backup/api/v1"
	v2 "example.com/backup/api/v2"
)

func main() {
	address := flag.String("address", ":9443", "where to listen")
	certificate := flag.String("cert", "tls.crt", "the certificate for backup-webhook.default.svc")
	key := flag.String("key", "tls.key", "its private key")
	flag.Parse()

	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(schema.GroupVersion{Group: "example.com", Version: "v1"}, &v1.Backup{})
	scheme.AddKnownTypes(schema.GroupVersion{Group: "example.com", Version: "v2"}, &v2.Backup{})
	http.Handle("/convert", conversion.NewWebhookHandler(scheme, conversion.NewRegistry()))

	server := &http.Server{Addr: *address, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServeTLS(*certificate, *key))
}
