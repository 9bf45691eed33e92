package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/diag/report"
	"github.com/crdwright/crdwright/internal/kube"
)

// A choice is the value of a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
	// unset is the default, which may be "" and may be given too.
	unset string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if word != c.unset && !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}

func addChoice(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().Var(choice{value, words, *value}, name, usage)
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

// addFormat declares --format for a command that reports findings.
func addFormat(cmd *cobra.Command, format *string) {
	*format = string(report.Text)
	addChoice(cmd, format, "format", "the format of the findings", report.Formats()...)
}

// withoutCheck is the way out of a difference under --check.
const withoutCheck = "run the same command without --check"

// addCheck declares --check and --prune for a command that writes files.
func addCheck(cmd *cobra.Command, check, prune *bool) {
	cmd.Flags().BoolVar(check, "check", false, "write nothing; show how the outputs on disk differ, and exit 1 if they do")
	if prune != nil {
		cmd.Flags().BoolVar(prune, "prune", false, "drop the versions and groups that an earlier run wrote, and this one does not have")
		cmd.MarkFlagsMutuallyExclusive("check", "prune")
	}
}

// A kubernetesVersion is the value of --kubernetes-version.
type kubernetesVersion struct {
	value *kube.Version
	text  string
}

const kubernetesFlag = "kubernetes-version"

func (*kubernetesVersion) Type() string     { return "version" }
func (v *kubernetesVersion) String() string { return v.text }

func (v *kubernetesVersion) Set(text string) (err error) {
	v.text = text
	*v.value, err = kube.ParseVersion(text)
	return err
}

// addKubernetesVersion declares --kubernetes-version. The value stays zero unless the flag is given.
func addKubernetesVersion(cmd *cobra.Command, value *kube.Version) {
	usage := fmt.Sprintf("the oldest Kubernetes to support, from %s to %s, the default", kube.Oldest, kube.Newest)
	cmd.Flags().Var(&kubernetesVersion{value: value}, kubernetesFlag, usage)
	var all []string
	for v := kube.Oldest; v <= kube.Newest; v++ {
		all = append(all, v.String())
	}
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(kubernetesFlag, cobra.FixedCompletions(all, cobra.ShellCompDirectiveNoFileComp))
}

// noteNewerKubernetes tells the user if the version that the flag or the configuration names is later than any that is known.
// This is no warning, so that a cluster's upgrade does not fail a run under --strict.
func (s *session) noteNewerKubernetes() {
	flag := s.flags.Lookup(kubernetesFlag)
	if flag == nil {
		return
	}
	if named := cmp.Or(flag.Value.String(), s.config.Kubernetes.Value); kube.IsAfterNewest(named) {
		fmt.Fprintf(s.Stderr, "crdwright: Kubernetes %s is judged as %s, the newest that this release knows\n", named, kube.Newest)
	}
}

// addSources declares a flag that names where an API is, and may be repeated.
func addSources(cmd *cobra.Command, sources *[]string, name, usage string) {
	cmd.Flags().StringArrayVar(sources, name, nil, usage+"; may be repeated")
}

// sourcesHelp ends the help of each command that reads an API.
const sourcesHelp = `

A SOURCE is Go packages, a file or a directory of CRDs, a kustomization, - for standard input, git:REF[:PATH],
or packages or a directory of a Go module, as in example.com/project/api/...@v1.2.0.`
