package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/diag"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
	"github.com/crdwright/crdwright/internal/kube"
)

// A typing tells how Go reads a value. It is a Go type, or what a CRD's schema shows of one.
type typing interface {
	// decoding returns how the value is read, which a schema can only tell with the value at hand.
	decoding(v jsonval.Value) decoding
	// child returns the typing of a member or an item, or nil. field is its name in Go, if that is the user's own.
	child(key string) (t typing, field string)
}

// A decoding is how Go reads one value. The zero decoding takes any.
type decoding struct {
	// decoder is named as in schema.Origin, and quoted is set for the ",string" option.
	decoder string
	quoted  bool
	// refusesNull is set if the decoder is called even for a null.
	refusesNull bool
	// container is schema.Array or schema.Object. keys is the integer type of a map's keys, or "".
	container, keys string
	// unmarshaler is a type with a method of its own, which is not run.
	unmarshaler string
	// doubt says why the decoder is only likely.
	doubt string
}

// checkDecoding finds the values that the Go type cannot read. It asks the decoders and not the schema: the
// object may have been stored under another schema or by an older server, and breaking a rule harms no client.
func (r *objectCheck) checkDecoding(v *customVersion, stored bool) {
	w := decodingWalk{objectCheck: r, stored: stored, fromSource: v.goType != nil, path: make([]string, 0, 16)}
	var root typing = schemaTyping{v.Schema}
	if w.fromSource {
		root = v.goType
	} else if stored {
		r.omit(reasonDecoding, "the decoding of "+r.object.Kind+" beyond what its CRD shows", "name its Go types with --api PACKAGES@VERSION")
	}
	for _, m := range r.value.Members {
		if m.Key != "metadata" && (stored || !v.HasStatus() || m.Key != "status") {
			w.step(m.Key, m.Value, root, "")
		}
	}
	if len(w.found) > 0 {
		w.merge()
	}
}

type decodingWalk struct {
	*objectCheck
	stored, fromSource bool
	path               []string
	found              []note
}

// step checks a member or an item of a value whose typing is parent. field is the nearest Go field of the user's own.
func (w *decodingWalk) step(key string, v jsonval.Value, parent typing, field string) {
	var t typing
	if parent != nil {
		var own string
		t, own = parent.child(key)
		if own != "" {
			field = own
		}
	}
	if t != nil || len(w.As) > 0 {
		w.path = append(w.path, key)
		w.visit(v, t, field)
		w.path = w.path[:len(w.path)-1]
	}
}

func (w *decodingWalk) visit(v jsonval.Value, t typing, field string) {
	var d decoding
	if t != nil {
		d = t.decoding(v)
	}
	if len(w.As) > 0 {
		if decoder := w.As.decoderOf(w.gvk, w.pathOf(w.path)); decoder != "" {
			d = decoding{decoder: decoder}
		}
	}
	switch {
	// The server drops most nulls from a request.
	case v.Kind == jsonval.Null && (!d.refusesNull || !w.stored):
	case d.unmarshaler != "":
		w.omit(reasonDecoding, "the decoding of "+d.unmarshaler+", which has an unmarshaler of its own", "crdwright verify runs it", slices.Clone(w.path)...)
	case d.decoder != "":
		if err := kube.DecodeAs(d.decoder, d.quoted, v); err != nil {
			w.report(whyUndecodable(d.decoder, d.quoted, v, err), field, d.doubt)
		}
	case d.container != "" && d.container != containerOf(v):
		w.report(wrongKind(kindOfType(d.container), v), field, "")
	default:
		for i, item := range v.Items {
			w.step(strconv.Itoa(i), item, t, field)
		}
		for _, m := range v.Members {
			if d.keys != "" && !isIntegerKey(d.keys, m.Key) {
				w.report(fmt.Sprintf("the key %q is not of type %s", m.Key, d.keys), field, "")
			}
			w.step(m.Key, m.Value, t, field)
		}
	}
}

func (w *decodingWalk) report(message, field, doubt string) {
	m := note{path: slices.Clone(w.path), severity: diag.Error, name: nameUndecodable, message: message, hint: "Go cannot decode it"}
	if field != "" {
		m.hint += " into " + field
	}
	switch {
	case doubt != "" && !w.stored:
		return
	case doubt != "":
		m.severity, m.name, m.hint = diag.Warning, nameSuspect, strings.ReplaceAll(doubt, "PATH", w.fieldName(w.path))
	case w.stored:
		m.hint += "\nuntil this stored object is corrected or deleted, every typed list and watch of " + w.object.Kind + " fails"
	}
	w.found = append(w.found, m)
}

// merge adds what was found to the server's notes, so that each value has one.
func (w *decodingWalk) merge() {
	byServer := map[string]note{}
	for _, m := range w.notes {
		byServer[pathKey(m.path)] = m
	}
	replaced := map[string]bool{}
	var merged []note
	for _, m := range w.found {
		server, isSaid := byServer[pathKey(m.path)]
		refused := isSaid && server.severity == diag.Error
		switch {
		case isSaid && m.name == nameSuspect:
			server.hint = addLine(server.hint, m.hint)
			m = server
		case w.stored:
		case isSaid && !w.fromSource:
			continue
		case refused:
			m.hint = addLine(server.hint, m.hint)
		default:
			m.severity, m.hint = diag.Warning, addLine(m.hint+", though the API server admits it", server.hint)
		}
		merged, replaced[pathKey(m.path)] = append(merged, m), true
	}
	w.notes = append(slices.DeleteFunc(w.notes, func(m note) bool { return replaced[pathKey(m.path)] }), merged...)
}

func pathKey(path []string) string { return strings.Join(path, "\x00") }

func isIntegerKey(goType, key string) bool {
	r, _ := knowntype.RangeOf(goType)
	if r.Min == 0 {
		n, err := strconv.ParseUint(key, 10, 64)
		return err == nil && n <= r.Max
	}
	n, err := strconv.ParseInt(key, 10, 64)
	return err == nil && n >= r.Min && n <= int64(r.Max)
}

func isNumeric(goType string) bool {
	return strings.HasPrefix(goType, "int") || strings.HasPrefix(goType, "uint") || strings.HasPrefix(goType, "float")
}

func whyUndecodable(goType string, quoted bool, v jsonval.Value, err error) string {
	wanted := schemaTypeOf(goType, quoted)
	if goType == knowntype.IntOrString && v.Kind == jsonval.Number {
		goType = "int32"
	}
	switch form := notOfType(goType, v); {
	case form != "" && (v.Kind == jsonval.String || goType == knowntype.Quantity):
		return form
	case quoted && v.Kind == jsonval.String:
		return fmt.Sprintf("%s is not a value of type %s in quotes", show(v), goType)
	case !quoted && v.Kind == jsonval.Number && isNumeric(goType):
		return badNumber(goType, v)
	case containerOf(v) == wanted && wanted != "":
		return shorten(err.Error())
	}
	return wrongKind(kindOfType(wanted), v)
}

// typeHint says what to do about a scalar of the wrong kind.
func typeHint(goType string, v jsonval.Value) string {
	if goType == "bool" || isNumeric(goType) {
		return unquoteHint(v)
	} else if goType == "string" || goType == knowntype.IntOrString && v.Kind == jsonval.Bool {
		return quoteHint(v)
	}
	return ""
}
