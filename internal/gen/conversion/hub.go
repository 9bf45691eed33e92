package conversion

import (
	"bytes"
	"maps"
	"slices"

	"github.com/crdwright/crdwright/internal/gen"
	"github.com/crdwright/crdwright/internal/gen/companion"
	"github.com/crdwright/crdwright/internal/golang/model"
)

// This file writes the methods of controller-runtime's conversion.Convertible and conversion.Hub.

const hubPath = "sigs.k8s.io/controller-runtime/pkg/conversion"

// hubFiles holds the file of each package that gets one, by its import path.
type hubFiles map[string]*hubFile

// A hubFile is a package's file, with the kinds that get the method Hub in it.
type hubFile struct {
	*companion.File
	kinds map[string]bool
}

func (h *hubFile) done() *companion.File {
	for _, kind := range slices.Sorted(maps.Keys(h.kinds)) {
		h.Linef("\n// Hub marks this version as the one that the others convert to and from.\nfunc (*%s) Hub() {}", kind)
	}
	return h.File
}

func hasHub(p *model.Package) bool { return slices.ContainsFunc(p.Decls(), (*model.Decl).IsHub) }

// keepingHubs keeps the file of a hub from counting as stale in a run that does not name the versions which asked for it.
func keepingHubs(result gen.Result) gen.Result {
	isOurs := result.Stale
	result.Orphan = isOurs
	result.Stale = func(name string, read func() []byte) bool {
		return isOurs(name, read) && !bytes.Contains(read(), []byte(") Hub() {}"))
	}
	return result
}

func (c *converter) writeMethods(hubs hubFiles) {
	keeper := newKeeper(c)
	for _, d := range c.Pkg.Decls() {
		hub := c.peerOf(d)
		if hub == nil || !isKind(d) || !isKind(hub) {
			continue
		}
		c.addHubMethod(hub, hubs)
		c.writeMethod(keeper, "ConvertTo", d, hub)
		c.writeMethod(keeper, "ConvertFrom", hub, d)
	}
	keeper.finish()
}

// isKind tells a whole object from a list, and from a template inside another object.
func isKind(d *model.Decl) bool {
	return d.IsRuntimeObject() && d.Named().Method("GetAnnotations") != nil
}

func (c *converter) addHubMethod(kind *model.Decl, hubs hubFiles) {
	h := hubs[kind.Pkg.Path]
	if h == nil {
		h = &hubFile{File: c.run.NewFile(kind.Pkg)}
	}
	switch method := kind.Method("Hub"); {
	case method != nil && (!h.IsOwn(method.At) || !kind.Pkg.Root):
	case kind.Pkg.Root:
		if h.kinds == nil {
			h.kinds = map[string]bool{}
		}
		h.kinds[kind.Name], hubs[kind.Pkg.Path] = true, h
	default:
		c.run.Diags.Add(c.run.Errorf(c.hub.At, "%s lacks the method Hub, and its package is not among those named", typeName(kind.Named())).
			WithHint("name %s too", kind.Pkg.Path))
	}
}

// writeMethod writes one of a spoke's two methods, unless the user has.
func (c *converter) writeMethod(keeper *keeper, name string, in, out *model.Decl) {
	receiver, hub, own, other := "in", "out", in, out
	if name == "ConvertFrom" {
		receiver, hub, own, other = "out", "in", out, in
	}
	if method := own.Method(name); method != nil && !c.IsOwn(method.At) {
		if keeper.Holds(in.Named()) || keeper.Holds(out.Named()) {
			c.run.Diags.Add(c.run.Errorf(method.At, "this hand-written %s would lose the fields that are to be kept in an annotation", name).
				WithHint("delete it, and convert what differs in %s", functionName(in.Named(), out.Named())))
		}
		return
	}
	if _, err := c.Pkg.Import(hubPath); err != nil {
		c.run.Diags.Add(c.run.Errorf(c.hub.At, "ConvertTo and ConvertFrom need controller-runtime: %v", err).WithHint("run go get %s", hubPath))
	}
	p := c.pairs[keyOf(in.Named(), out.Named())]
	function := p.name
	if p.handWritten != nil {
		function = c.functions.Call(c.File, p.handWritten)
	}
	c.Preferred[hubPath] = "ctrlconversion"
	c.Linef(`
		// %[1]s implements conversion.Convertible.
		func (%[2]s *%[3]s) %[1]s(hub %[4]s) error {
		%[5]s, ok := hub.(*%[6]s)
		if !ok {
		return %[7]s("the hub of %[8]s is %[9]s, not %%T", hub)
		}`, name, receiver, own.Name, c.Qualify(hubPath, "Hub"), hub, c.Type(other.Named()), c.Qualify("fmt", "Errorf"),
		typeName(own.Named()), typeName(other.Named()))
	c.Linef("if err := %s(in, out, nil); err != nil {\nreturn err\n}", function)
	keeper.writeCalls(in, out)
	c.Linef("}")
}
