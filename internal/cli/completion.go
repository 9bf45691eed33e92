package cli

import (
	"bytes"
	"embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/locate"
	"github.com/crdwright/crdwright/internal/golang/marker"
)

// The scripts hand the line to "completion --line", which asks cobra. Unlike cobra's own, they need no bash-completion package.
//
//go:embed shells
var shellScripts embed.FS

var shells = []string{"bash", "zsh", "fish", "powershell"}

func completionCommand(env Env) command {
	cmd := &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "print the completion script of a shell",
		Long:  "Prints the script that makes a shell complete crdwright's arguments.",
		Example: `  eval "$(crdwright completion bash)"
  source <(crdwright completion zsh)
  crdwright completion fish | source
  crdwright completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: shells,
	}
	line := cmd.Flags().String("line", "", "list the completions of a command line's last word; the scripts call this")
	return command{cmd, nil, func(args []string) (int, error) {
		switch {
		case cmd.Flags().Changed("line"):
			for _, word := range env.complete(*line) {
				fmt.Fprintln(env.Stdout, word)
			}
		case len(args) != 1 || !slices.Contains(shells, args[0]):
			return 0, fmt.Errorf("completion needs the name of one shell: %s", strings.Join(shells, ", "))
		default:
			script, _ := shellScripts.ReadFile("shells/" + args[0])
			_, _ = env.Stdout.Write(script)
		}
		return 0, nil
	}}
}

// complete returns the words that the last word of a line may become.
func (e Env) complete(line string) []string {
	words := strings.Fields(line + "\x00")
	word := strings.TrimSuffix(words[len(words)-1], "\x00")
	var answer bytes.Buffer
	e.Stdout, e.Stderr = &answer, io.Discard
	Run(e, slices.Concat([]string{cobra.ShellCompNoDescRequestCmd}, words[min(1, len(words)-1):len(words)-1], []string{word}))
	// The answer is one candidate on each line, and then a colon and a directive.
	candidates := strings.Split(strings.TrimSuffix(answer.String(), "\n"), "\n")
	directive, _ := strconv.Atoi(strings.TrimPrefix(candidates[len(candidates)-1], ":"))
	candidates = candidates[:len(candidates)-1]
	// Of "--flag=value", cobra completes the value.
	flag := ""
	if strings.HasPrefix(word, "-") {
		flag = word[:strings.IndexByte(word, '=')+1]
	}
	if cobra.ShellCompDirective(directive) == cobra.ShellCompDirectiveDefault {
		candidates = append(candidates, e.completePath(word[len(flag):])...)
	}
	for i := range candidates {
		candidates[i] = flag + candidates[i]
	}
	candidates = slices.DeleteFunc(candidates, func(c string) bool { return !strings.HasPrefix(c, word) })
	return slices.Compact(slices.Sorted(slices.Values(candidates)))
}

// completeOptions completes the generators, their arguments, paths and the output rules.
func (e Env) completeOptions(_ *cobra.Command, _ []string, word string) ([]string, cobra.ShellCompDirective) {
	candidates := slices.DeleteFunc(e.completeOption(word), func(c string) bool { return !strings.HasPrefix(c, word) })
	return slices.Compact(slices.Sorted(slices.Values(candidates))), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

func (e Env) completeOption(word string) (candidates []string) {
	offer := func(prefix string, endings []string) {
		for _, ending := range endings {
			candidates = append(candidates, prefix+ending)
		}
	}
	for _, d := range optionRegistry().Defs() {
		value, hasValue := strings.CutPrefix(word, d.Name+"=")
		args, hasArgs := strings.CutPrefix(word, d.Name+":")
		switch {
		case hasValue && d.Value != nil:
			offer(d.Name+"=", e.completePath(value))
		case hasArgs:
			last := args[strings.LastIndexByte(args, ',')+1:]
			offer(strings.TrimSuffix(word, last), e.completeArg(d.Args, last))
		case strings.HasPrefix(d.Name, word) && strings.Contains(d.Name[len(word):], ":"):
			// One part at a time keeps the list of output rules short.
			candidates = append(candidates, d.Name[:len(word)+strings.Index(d.Name[len(word):], ":")+1])
		case d.Value != nil:
			candidates = append(candidates, d.Name+"=")
		case slices.ContainsFunc(d.Args, func(a marker.Arg) bool { return !a.Optional }):
			candidates = append(candidates, d.Name+":")
		default:
			candidates = append(candidates, d.Name)
		}
	}
	return candidates
}

func (e Env) completeArg(args []marker.Arg, word string) (candidates []string) {
	for _, a := range args {
		values := []string{""}
		switch value, ok := strings.CutPrefix(word, a.Name+"="); {
		case !ok:
		case a.Type == marker.BoolArg:
			values = []string{"true", "false"}
		case a.OneOf != nil:
			values = a.OneOf
		case slices.Contains([]string{gen.HeaderFileArg.Name, "manifests", "config", "code"}, a.Name):
			values = e.completePath(value)
		default:
			values = nil
		}
		for _, v := range values {
			candidates = append(candidates, a.Name+"="+v)
		}
	}
	return candidates
}

// completePath returns the entries of the folder that a partial path lies in.
func (e Env) completePath(partial string) (candidates []string) {
	dir, base := filepath.Split(partial)
	entries, _ := os.ReadDir(locate.Abs(e.Dir, dir))
	for _, entry := range entries {
		switch name := entry.Name(); {
		// A shell would take the other characters for syntax.
		case name[0] == '.' && base == "" || strings.ContainsAny(name, " \t\n\"'`$&;|<>(){}[]*?!#\\"):
		case entry.IsDir():
			candidates = append(candidates, dir+name+"/")
		default:
			candidates = append(candidates, dir+name)
		}
	}
	return candidates
}
