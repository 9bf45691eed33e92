package harness

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// A Server is a kube-apiserver with its etcd on loopback, with no nodes and no controllers.
type Server struct {
	// Config and the file at Kubeconfig both give the rights of an administrator.
	Config     *rest.Config
	Kubeconfig string

	dir     string
	client  *http.Client
	daemons []*daemon
}

// StartServer starts a server for one test, with more flags for kube-apiserver. It takes seconds: prefer SharedServer.
func StartServer(t testing.TB, flags ...string) *Server {
	t.Helper()
	return StartServerOf(t, "kube-apiserver", flags...)
}

// APIServers returns the default kube-apiserver, and those whose paths MORE_APISERVERS lists in the way of PATH.
func APIServers(t testing.TB) []Tool {
	t.Helper()
	var programs []Tool
	for _, name := range append(filepath.SplitList(os.Getenv("MORE_APISERVERS")), "kube-apiserver") {
		path, err := findAsset(name)
		must(t, err)
		programs = append(programs, Tool(path))
	}
	return programs
}

// StartServerOf is StartServer for one of APIServers.
func StartServerOf(t testing.TB, program Tool, flags ...string) *Server {
	t.Helper()
	s, err := startServer(string(program), flags)
	must(t, err)
	t.Cleanup(s.stop)
	return s
}

// Kubectl returns a kubectl command for this server.
func (s *Server) Kubectl(t testing.TB, args ...string) Command {
	t.Helper()
	path, err := findAsset("kubectl")
	must(t, err)
	return Tool(path).In(s.dir, "--kubeconfig", s.Kubeconfig, "--cache-dir", filepath.Join(s.dir, "cache")).With(args...)
}

func findAsset(name string) (string, error) {
	if filepath.IsAbs(name) {
		return exec.LookPath(name)
	}
	// With KUBEBUILDER_ASSETS unset this is the bare name, which is looked up on PATH.
	path, err := exec.LookPath(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), name))
	if err != nil {
		return "", fmt.Errorf("%w\nput %s in KUBEBUILDER_ASSETS or on PATH, or run scripts/test, which installs it", err, name)
	}
	return path, nil
}

func startServer(program string, flags []string) (*Server, error) {
	dir, err := os.MkdirTemp("", "crdwright-apiserver-")
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig")}
	if err := s.start(program, flags); err != nil {
		s.stop()
		return nil, fmt.Errorf("starting the API server: %w", err)
	}
	return s, nil
}

func (s *Server) start(program string, flags []string) error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	port, etcd, peer := ports[0], "http://127.0.0.1:"+ports[1], "http://127.0.0.1:"+ports[2]
	if err := s.writeCredentials("https://127.0.0.1:" + port); err != nil {
		return err
	}
	for _, args := range [][]string{
		{
			"etcd", "--name=test", "--data-dir=etcd", "--unsafe-no-fsync",
			"--listen-client-urls=" + etcd, "--advertise-client-urls=" + etcd,
			"--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer, "--initial-cluster=test=" + peer,
		},
		append([]string{
			program, "--etcd-servers=" + etcd, "--bind-address=127.0.0.1", "--secure-port=" + port,
			// A loopback advertise address needs the endpoint reconciler off.
			"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
			"--cert-dir=.", "--tls-cert-file=tls.crt", "--tls-private-key-file=tls.key",
			"--token-auth-file=tokens.csv", "--anonymous-auth=false", "--authorization-mode=RBAC",
			"--service-account-issuer=https://127.0.0.1", "--service-account-key-file=sa.key", "--service-account-signing-key-file=sa.key",
			"--service-cluster-ip-range=10.0.0.0/24", "--disable-admission-plugins=ServiceAccount",
		}, flags...),
	} {
		d, err := startDaemon(s.dir, args[0], args[1:])
		if err != nil {
			return err
		}
		s.daemons = append(s.daemons, d)
	}
	return s.await("/readyz", "/api/v1/namespaces/default")
}

func (s *Server) writeCredentials(host string) error {
	certificate, key, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	if err != nil {
		return err
	}
	accountKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	token := rand.Text()
	for name, data := range map[string][]byte{
		"tls.crt": certificate, "tls.key": key, "sa.key": accountKey,
		"tokens.csv": []byte(token + ",admin,admin,system:masters\n"),
		"kubeconfig": fmt.Appendf(nil, `apiVersion: v1
kind: Config
current-context: test
clusters: [{name: test, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: admin, user: {token: %q}}]
contexts: [{name: test, context: {cluster: test, user: admin}}]
`, host, filepath.Join(s.dir, "tls.crt"), token),
	} {
		if err := os.WriteFile(filepath.Join(s.dir, name), data, 0o600); err != nil {
			return err
		}
	}
	s.Config = &rest.Config{Host: host, BearerToken: token, QPS: -1, TLSClientConfig: rest.TLSClientConfig{CAData: certificate}}
	s.client, err = rest.HTTPClientFor(s.Config)
	return err
}

// Await waits until the server answers a path with success.
func (s *Server) Await(t testing.TB, path string) {
	t.Helper()
	must(t, s.await(path))
}

// await waits until the server answers each path with success.
func (s *Server) await(paths ...string) error {
	return s.poll(func() error {
		for _, path := range paths {
			if _, err := s.Do(http.MethodGet, path, ""); err != nil {
				return fmt.Errorf("GET %s: %w", path, err)
			}
		}
		return nil
	})
}

// Until waits until ready returns nil.
func (s *Server) Until(t testing.TB, ready func() error) {
	t.Helper()
	must(t, s.poll(ready))
}

// poll waits until ready returns nil, and gives up at once if the server dies.
func (s *Server) poll(ready func() error) error {
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		for _, d := range s.daemons {
			if err := d.failure(); err != nil {
				return err
			}
		}
		if err := ready(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

func (s *Server) stop() {
	for _, d := range slices.Backward(s.daemons) {
		d.kill()
	}
	_ = os.RemoveAll(s.dir) // A temporary folder that stays does not fail a test.
}

// FreePort returns a port on loopback that was free a moment ago.
func FreePort(t testing.TB) string {
	t.Helper()
	ports, err := freePorts(1)
	must(t, err)
	return ports[0]
}

// freePorts returns distinct ports that were free a moment ago.
func freePorts(n int) ([]string, error) {
	var ports []string
	for range n {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer l.Close()
		ports = append(ports, strconv.Itoa(l.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
