package harness

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// lentVariable names the folder of a server that test packages borrow in turn. They use the same names for their CRDs, so no two can have it at once.
const lentVariable = "CRDWRIGHT_E2E_SERVER"

// Lend runs a command beside a server, which its test packages borrow in place of starting their own.
func Lend(cmd *exec.Cmd) error {
	s, err := startServer("kube-apiserver", nil)
	if err != nil {
		return err
	}
	defer s.stop()
	cmd.Env = append(cmd.Environ(), lentVariable+"="+s.dir)
	return cmd.Run()
}

var shared struct {
	inMain bool
	once   sync.Once
	server *Server
	err    error
	// lock is a folder that exists while the package has the lent server.
	lock string
}

// Main runs a package's tests, and then stops the shared server or gives it back.
func Main(m *testing.M) {
	shared.inMain = true
	code := m.Run()
	switch {
	case shared.server == nil:
	case shared.lock == "":
		shared.server.stop()
	case code == 0 && shared.server.reset() == nil:
		// After a failure the lock stays, and the other packages start their own servers.
		_ = os.Remove(shared.lock)
	}
}

// SharedServer returns the test package's one server. That is the lent one if it is free, and else starts on first use.
func SharedServer(t testing.TB) *Server {
	t.Helper()
	if !shared.inMain {
		t.Fatal("the shared server needs: func TestMain(m *testing.M) { harness.Main(m) }")
	}
	shared.once.Do(func() {
		dir := os.Getenv(lentVariable)
		if lock := filepath.Join(dir, "lock"); dir != "" && os.Mkdir(lock, 0o700) == nil {
			shared.lock = lock
			shared.server, shared.err = borrow(dir)
		} else {
			shared.server, shared.err = startServer("kube-apiserver", nil)
		}
	})
	must(t, shared.err)
	return shared.server
}

func borrow(dir string) (s *Server, err error) {
	s = &Server{dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig")}
	if s.Config, err = clientcmd.BuildConfigFromFlags("", s.Kubeconfig); err != nil {
		return nil, err
	}
	s.Config.QPS = -1
	if err := rest.LoadTLSFiles(s.Config); err != nil {
		return nil, err
	}
	s.client, err = rest.HTTPClientFor(s.Config)
	return s, err
}

// reset deletes what would change the server's answers to the next package: admission webhooks, and CRDs.
func (s *Server) reset() (err error) {
	const admission = "/apis/admissionregistration.k8s.io/v1/"
	for _, collection := range []string{admission + "mutatingwebhookconfigurations", admission + "validatingwebhookconfigurations", CRDs} {
		_, failure := s.Do(http.MethodDelete, collection, "")
		err = errors.Join(err, failure)
	}
	if err != nil {
		return err
	}
	return s.poll(func() error {
		list, err := s.Do(http.MethodGet, CRDs, "")
		if err == nil && !strings.Contains(list, `"items":[]`) {
			return errors.New("the CRDs are still there")
		}
		return err
	})
}
