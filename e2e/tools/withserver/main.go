// Withserver runs a command, most often "go test", beside an API server that the test packages share.
package main

import (
	"log"
	"os"
	"os/exec"

	"github.com/crdwright/crdwright/e2e/harness"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: withserver COMMAND [ARGUMENTS]")
	}
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := harness.Lend(cmd); err != nil {
		log.Fatal(err)
	}
}
