package helm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/golang/marker"
	"github.com/crdwright/crdwright/internal/project/config"
)

const crd, rbac, webhook = string(marker.CRD), string(marker.RBAC), string(marker.Webhook)

// The API server's default and limit for the timeoutSeconds of a webhook.
const defaultTimeout, maxTimeout = "10", 30

func generatorsOf(entry config.HelmObjects) []string {
	if len(entry.For) == 0 {
		return gen.ManifestGenerators
	}
	var names []string
	for _, g := range entry.For {
		names = append(names, g.Value)
	}
	return names
}

// compile parses each text of the configuration, and reports what is wrong with it.
func (c *Chart) compile() {
	validKey := regexp.MustCompile(`^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$`)
	c.compileValues(c.config.Service.Name, c.config.Service.Namespace)
	for _, entry := range c.config.Objects {
		c.compileCondition(entry.If)
		c.compileValues(entry.NamePrefix, entry.Namespace)
		c.checkTemplateNames(entry.LabelsFrom, entry.AnnotationsFrom)
		for _, e := range slices.Concat(entry.Labels, entry.Annotations) {
			c.compileCondition(e.If)
			c.compileValues(e.Value)
			if !validKey.MatchString(e.Key.Value) && e.Key.At.IsValid() {
				c.fail(e.Key.At, "write a name with an optional prefix, as in example.com/tier", "%q is not the key of a label or an annotation", e.Key.Value)
			}
		}
		c.checkScope(entry)
	}
	for _, entry := range c.config.Webhooks {
		c.compileChoice(entry.FailurePolicy, "Fail", "Ignore")
		c.compileChoice(entry.ReinvocationPolicy, "Never", "IfNeeded")
		c.compileTimeout(entry.TimeoutSeconds)
		c.checkTemplateNames(entry.NamespaceSelectorFrom, entry.ObjectSelectorFrom, entry.MatchConditionsFrom)
	}
}

// checkScope reports the keys of an entry that could have no effect.
func (c *Chart) checkScope(entry config.HelmObjects) {
	require := func(isSet bool, at diag.Range, key string, generators ...string) {
		if isSet && !slices.ContainsFunc(generatorsOf(entry), func(g string) bool { return slices.Contains(generators, g) }) {
			c.fail(at, "move it to an entry of its own", "%s applies only to the objects of %s", key, strings.Join(generators, " and "))
		}
	}
	require(entry.NamePrefix.Value != "", entry.NamePrefix.At, "namePrefix", rbac, webhook)
	require(entry.Namespace.Value != "", entry.Namespace.At, "namespace", rbac)
	if len(entry.Names) > 0 && len(entry.For) == 0 {
		c.fail(entry.Names[0].At, "add a key such as for: [crd]", "an entry with names must say whose objects they are")
	}
	if names := entry.PrefixResourceNames; len(names) > 0 {
		require(true, names[0].At, "prefixResourceNames", rbac)
		if entry.NamePrefix.Value == "" {
			c.fail(names[0].At, "put both in one entry", "prefixResourceNames needs a namePrefix")
		}
	}
}

func (c *Chart) checkTemplateNames(names ...config.Text) {
	for _, name := range names {
		if strings.Contains(name.Value, "{{") {
			c.fail(name.At, "give only the name that the chart defines, as in mychart.labels", "this is an action, not the name of a template")
		}
	}
}

func (c *Chart) compileValues(texts ...config.Text) {
	for _, t := range texts {
		var err error
		if c.code[t], err = parseValue(t.Value); err != nil {
			c.fail(t.At, "write text with actions such as {{ .Release.Name }}; put more logic in a named template, and include that", "%v", err)
		}
	}
}

func (c *Chart) compileChoice(t config.Text, words ...string) {
	if t.Value != "" && !strings.Contains(t.Value, "{{") && !slices.Contains(words, t.Value) {
		c.fail(t.At, "use "+strings.Join(words, " or ")+", or an action that gives one", "the API server would reject %q", t.Value)
	}
	c.compileValues(t)
}

func (c *Chart) compileTimeout(t config.Text) {
	c.compileValues(t)
	text, isLiteral := c.code[t].literal()
	seconds, _ := strconv.Atoi(text)
	if len(c.code[t]) > 1 || len(c.code[t]) == 1 && isLiteral && (seconds < 1 || seconds > maxTimeout) {
		c.fail(t.At, "write a number from 1 to 30, or one action that gives it", "the API server would reject the timeout %q", t.Value)
	}
}

func (c *Chart) compileCondition(t config.Text) {
	if t.Value == "" {
		return
	}
	var err error
	if c.code[t], err = parseCondition(t.Value); err != nil {
		c.fail(t.At, "write what would follow {{ if, as in .Values.crds.enabled", "%v", err)
	}
}

func (c *Chart) fail(at diag.Range, hint, format string, args ...any) {
	c.diags.Add(diag.Errorf(at, diagName, format, args...).WithHint("%s", hint))
}
