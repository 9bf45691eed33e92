package cli

import (
	"embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/marker"
)

// The scripts only hand the line to "completion --line", so they never go out of date.
//
//go:embed shells
var shellScripts embed.FS

var shells = []string{"bash", "zsh", "fish", "powershell"}

const completionUsage = `Prints the script that makes a shell complete crdwright's arguments.

Usage:
  crdwright completion bash|zsh|fish|powershell

Examples:
  eval "$(crdwright completion bash)"
  source <(crdwright completion zsh)
  crdwright completion fish | source
  crdwright completion powershell | Out-String | Invoke-Expression

Flags:
`

func completion(env Env, args []string) int {
	set := newFlagSet("completion")
	line := set.String("line", "", "list the completions of a command line's last word; the scripts call this")
	help := set.BoolP("help", "h", false, "show this help")
	switch err := set.Parse(args); {
	case err != nil:
		env.report(usageError("%v", err))
		return 1
	case *help:
		fmt.Fprint(env.Stdout, completionUsage, set.FlagUsages())
	case set.Changed("line"):
		for _, word := range env.complete(*line) {
			fmt.Fprintln(env.Stdout, word)
		}
	case set.NArg() != 1 || !slices.Contains(shells, set.Arg(0)):
		env.report(usageError("completion needs the name of one shell").WithHint("use one of %s", strings.Join(shells, ", ")))
		return 1
	default:
		script, _ := shellScripts.ReadFile("shells/" + set.Arg(0))
		_, _ = env.Stdout.Write(script)
	}
	return 0
}

// complete returns the words that the last word of a line may become.
func (e Env) complete(line string) []string {
	words := strings.Fields(line + "\x00")
	word := strings.TrimSuffix(words[len(words)-1], "\x00")
	all := commands()
	i := slices.IndexFunc(all, func(c command) bool { return len(words) > 2 && c.name == words[1] })
	var candidates []string
	switch {
	case strings.HasPrefix(word, "-") && i >= 0:
		candidates = e.flagsOf(all[i])
	case strings.HasPrefix(word, "-"):
		new(generateFlags).flagSet(e).VisitAll(func(f *pflag.Flag) { candidates = append(candidates, "--"+f.Name) })
	case i >= 0 && all[i].name == "completion":
		candidates = slices.Clone(shells)
	case i >= 0 || len(words) > 1 && words[len(words)-2] == "--config":
		candidates = e.completePath(word)
	default:
		candidates = e.completeOption(word)
		for i := 0; i < len(all) && len(words) == 2; i++ {
			candidates = append(candidates, all[i].name)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(c string) bool { return !strings.HasPrefix(c, word) })
	return slices.Compact(slices.Sorted(slices.Values(candidates)))
}

// flagsOf reads a command's flags from its help, which lists its flag set.
func (e Env) flagsOf(c command) (flags []string) {
	var help strings.Builder
	e.Stdout, e.Stderr = &help, io.Discard
	c.run(e, []string{"--help"})
	for _, match := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w-]+)`).FindAllStringSubmatch(help.String(), -1) {
		flags = append(flags, match[1])
	}
	return append(flags, "--help")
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
	entries, _ := os.ReadDir(gen.Request{Dir: e.Dir}.Path(dir))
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
