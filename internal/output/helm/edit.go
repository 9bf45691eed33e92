package helm

import (
	"cmp"
	"slices"

	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/project/config"
)

// An object is a manifest on its way to a template.
type object struct {
	value jsonval.Value
	*slots
	// name is the one that the generator gave it.
	name              string
	prefix, namespace config.Text
	conditions        []segment
}

// member returns the value at a path of keys for changing, or nil.
func member(v *jsonval.Value, keys ...string) *jsonval.Value {
	for _, key := range keys {
		i := slices.IndexFunc(v.Members, func(m jsonval.Member) bool { return m.Key == key })
		if i < 0 {
			return nil
		}
		v = &v.Members[i].Value
	}
	return v
}

// edit applies the configuration to an object.
func (c *Chart) edit(generator string, o *object) {
	metadata := member(&o.value, "metadata")
	o.name = metadata.Lookup("name").Text
	namespace := metadata.Lookup("namespace").Text
	names := []string{o.name}
	if namespace != "" {
		names = append(names, namespace+"/"+o.name)
	} else if generator == crd {
		names = append(names, o.value.Lookup("spec", "names", "kind").Text)
	}
	labels, annotations := newMapping(metadata.Lookup("labels")), newMapping(metadata.Lookup("annotations"))
	for _, entry := range c.config.Objects {
		if !slices.Contains(generatorsOf(entry), generator) || !c.matches(entry.Names, names...) {
			continue
		}
		o.conditions = append(o.conditions, c.code[entry.If]...)
		labels.add(c, entry.Labels, entry.LabelsFrom)
		annotations.add(c, entry.Annotations, entry.AnnotationsFrom)
		if entry.NamePrefix.Value != "" && generator != crd {
			o.prefix = entry.NamePrefix
			metadata.Set("name", c.prefixed(o, o.name))
			c.prefixResourceNames(o, entry.PrefixResourceNames)
		}
		if entry.Namespace.Value != "" && namespace != "" {
			o.namespace = entry.Namespace
			c.set(o, metadata, "namespace", entry.Namespace)
		}
	}
	labels.store(o.slots, metadata, "labels")
	annotations.store(o.slots, metadata, "annotations")
	c.setService(o, member(&o.value, "spec", "conversion", "webhook", "clientConfig", "service"))
	hooks := o.value.Lookup("webhooks").Items
	for i := range hooks {
		c.editWebhook(o, &hooks[i])
	}
}

// set gives a member the value of a text of the configuration, unless that is empty.
func (c *Chart) set(o *object, parent *jsonval.Value, key string, t config.Text) {
	if t.Value != "" {
		parent.Set(key, o.scalar(c.code[t]))
	}
}

func (c *Chart) prefixed(o *object, name string) jsonval.Value {
	return o.scalar(append(slices.Clip(c.code[o.prefix]), segment{text: name}))
}

func (c *Chart) prefixResourceNames(o *object, patterns []config.Text) {
	for _, rule := range o.value.Lookup("rules").Items {
		names := rule.Lookup("resourceNames").Items
		for i, name := range names {
			if len(patterns) > 0 && !o.isSlot(name.Text) && c.matches(patterns, name.Text) {
				names[i] = c.prefixed(o, name.Text)
			}
		}
	}
}

func (c *Chart) setService(o *object, service *jsonval.Value) {
	if service != nil {
		c.set(o, service, "name", c.config.Service.Name)
		c.set(o, service, "namespace", c.config.Service.Namespace)
	}
}

func (c *Chart) editWebhook(o *object, hook *jsonval.Value) {
	c.setService(o, member(hook, "clientConfig", "service"))
	ownTimeout := cmp.Or(hook.Lookup("timeoutSeconds").Text, defaultTimeout)
	for _, entry := range c.config.Webhooks {
		if !c.matches(entry.Names, hook.Lookup("name").Text) {
			continue
		}
		c.set(o, hook, "failurePolicy", entry.FailurePolicy)
		if o.value.Lookup("kind").Text == "MutatingWebhookConfiguration" {
			c.set(o, hook, "reinvocationPolicy", entry.ReinvocationPolicy)
		}
		include := func(key string, from config.Text) {
			if from.Value != "" {
				hook.Set(key, o.action(`{{- `+includeOf(from.Value)+` | nindent 4 }}`))
			}
		}
		include("namespaceSelector", entry.NamespaceSelectorFrom)
		include("objectSelector", entry.ObjectSelectorFrom)
		if timeout := c.code[entry.TimeoutSeconds]; len(timeout) > 0 {
			hook.Set("timeoutSeconds", o.number(timeout[0], ownTimeout))
		}
		if from := entry.MatchConditionsFrom.Value; from != "" {
			// The template is parsed, since an empty list in it may be spelt [] or null.
			more := o.lines("  {{- with " + includeOf(from) + " | fromYamlArray }}\n  {{- toYaml . | nindent 2 }}\n  {{- end }}\n")
			hook.Set("matchConditions", jsonval.List(append(hook.Lookup("matchConditions").Items, more)...))
		}
	}
}
