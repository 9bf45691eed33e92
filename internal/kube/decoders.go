package kube

import (
	stdjson "encoding/json"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/crdwright/crdwright/internal/api/knowntype"
	"github.com/crdwright/crdwright/internal/encoding/jsonval"
)

// DecodeAs runs a client's decoder on one value. The type is named as in schema.Origin.Decoder; one that is
// not known takes any value. If quoted is set, the field has the ",string" option.
func DecodeAs(goType string, quoted bool, v jsonval.Value) error {
	if !quoted && plainlyDecodes(goType, v) {
		return nil
	}
	if goType == knowntype.Quantity && stalls(v.Text) {
		return errors.New("a quantity of this size stalls its decoder")
	}
	if decode := decoderOf(goType); decode != nil {
		return decode(v.String(), quoted)
	}
	return nil
}

// plainlyDecodes spares the commonest values the way through JSON.
func plainlyDecodes(goType string, v jsonval.Value) bool {
	switch v.Kind {
	case jsonval.String:
		return goType == "string" || goType == knowntype.IntOrString
	case jsonval.Bool:
		return goType == "bool"
	case jsonval.Number:
		_, err := strconv.ParseInt(v.Text, 10, 32)
		return err == nil && (goType == "int32" || goType == "int64" || goType == knowntype.IntOrString)
	}
	return false
}

// stalls reports whether a quantity has so many digits, once written out, that parsing or comparing it takes seconds.
func stalls(quantity string) bool {
	const mostDigits = 100_000
	quantity = strings.TrimSpace(quantity)
	exponent, _ := strconv.Atoi(quantity[strings.LastIndexAny(quantity, "eE")+1:])
	return len(quantity) > mostDigits || strings.ContainsAny(quantity, "eE") && (exponent > mostDigits || exponent < -mostDigits)
}

func decodeInto[T any](text string, quoted bool) error {
	if !quoted {
		return json.Unmarshal([]byte(text), new(T))
	}
	var holder struct {
		V T `json:"v,string"` //nolint:staticcheck // The option has no effect on other types, as in the user's struct.
	}
	return json.Unmarshal([]byte(`{"v":`+text+`}`), &holder)
}

func decoderOf(goType string) func(text string, quoted bool) error {
	switch goType {
	case "bool":
		return decodeInto[bool]
	case "string":
		return decodeInto[string]
	case "int8":
		return decodeInto[int8]
	case "int16":
		return decodeInto[int16]
	case "int32":
		return decodeInto[int32]
	case "int64", "int":
		return decodeInto[int64]
	case "uint8":
		return decodeInto[uint8]
	case "uint16":
		return decodeInto[uint16]
	case "uint32":
		return decodeInto[uint32]
	case "uint64", "uint", "uintptr":
		return decodeInto[uint64]
	case "float32":
		return decodeInto[float32]
	case "float64":
		return decodeInto[float64]
	case knowntype.Bytes:
		return decodeInto[[]byte]
	case knowntype.JSONNumber:
		return decodeInto[stdjson.Number]
	case knowntype.Quantity:
		return decodeInto[resource.Quantity]
	case knowntype.IntOrString:
		return decodeInto[intstr.IntOrString]
	case knowntype.Duration:
		return decodeInto[metav1.Duration]
	case knowntype.Time:
		return decodeInto[metav1.Time]
	case knowntype.MicroTime:
		return decodeInto[metav1.MicroTime]
	case knowntype.GoTime:
		return decodeInto[time.Time]
	case knowntype.IP:
		return decodeInto[net.IP]
	case knowntype.Addr:
		return decodeInto[netip.Addr]
	case knowntype.Prefix:
		return decodeInto[netip.Prefix]
	case knowntype.Unstructured:
		return decodeInto[unstructured.Unstructured]
	}
	return nil
}
