package derive_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"net"
	"net/netip"
	"reflect"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// A decoder is a Go type, with a source of its values.
type decoder struct {
	// spelling is the type in source, and option ends its json tag.
	spelling, option string
	// jsonType is what a Type marker would say of it.
	jsonType string
	goType   reflect.Type
	random   func(*rand.Rand) reflect.Value
}

func of[T any](spelling, jsonType string, random func(*rand.Rand) T) decoder {
	return decoder{
		spelling: spelling, jsonType: jsonType, goType: reflect.TypeFor[T](),
		random: func(r *rand.Rand) reflect.Value { return reflect.ValueOf(random(r)) },
	}
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// bits favours the ends of each width, and covers every magnitude.
func bits(r *rand.Rand) int64 {
	if r.IntN(3) == 0 {
		return pick[int64](r, 1, -1)<<pick(r, 0, 7, 8, 15, 16, 31, 32, 63) - r.Int64N(2)
	}
	return int64(r.Uint64()) >> r.IntN(64)
}

func integer[T int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64](r *rand.Rand) T {
	return T(bits(r))
}

// storable leaves out what the API server cannot hold as an integer.
func storable[T uint | uint64](r *rand.Rand) T { return T(bits(r) & math.MaxInt64) }

func float32Value(r *rand.Rand) float32 {
	if f := math.Float32frombits(r.Uint32()); f-f == 0 && r.IntN(8) > 0 {
		return f
	}
	return pick[float32](r, 0, 1, math.MaxFloat32, -math.MaxFloat32, math.SmallestNonzeroFloat32, 1<<63, -1<<63)
}

func float64Value(r *rand.Rand) float64 {
	if f := math.Float64frombits(r.Uint64()); f-f == 0 && r.IntN(4) > 0 {
		return f
	}
	return pick(r, 0, 1, math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, 1e21, 1e20, r.NormFloat64())
}

func instant(r *rand.Rand) time.Time {
	zone := time.FixedZone("", 60*(r.IntN(2*1439)-1439))
	return time.Date(2+r.IntN(9996), 1, 1+r.IntN(366), 0, 0, r.IntN(86400), r.IntN(2)*r.IntN(1e9), pick(r, time.UTC, zone))
}

func address(r *rand.Rand) netip.Addr {
	var b [16]byte
	for i := 0; i < len(b); i += 2 {
		if r.IntN(2) == 0 {
			b[i], b[i+1] = byte(bits(r)), byte(r.Int())
		}
	}
	v4 := netip.AddrFrom4([4]byte(b[:4]))
	return pick(r, v4, v4, netip.AddrFrom16(v4.As16()), netip.AddrFrom16(b), netip.AddrFrom16(b), netip.AddrFrom16(b), netip.Addr{})
}

func text(r *rand.Rand) string {
	return pick(r, "", "a", `"`, `\`, "\n", "<é>", "\x00") + pick(r, "", "1", "\u2028", "😀")
}

func decoders() []decoder {
	plain := []decoder{
		of("int", "integer", integer[int]), of("int8", "integer", integer[int8]), of("int16", "integer", integer[int16]),
		of("int32", "integer", integer[int32]), of("int64", "integer", integer[int64]),
		of("uint8", "integer", integer[uint8]), of("uint16", "integer", integer[uint16]), of("uint32", "integer", integer[uint32]),
		of("float32", "number", float32Value), of("float64", "number", float64Value),
		of("string", "string", text), of("bool", "boolean", func(r *rand.Rand) bool { return r.IntN(2) == 0 }),
	}
	var quoted []decoder
	for _, d := range append([]decoder{of("uint", "", integer[uint]), of("uint64", "", integer[uint64])}, plain...) {
		d.option, d.jsonType = ",string", "string"
		quoted = append(quoted, d)
	}
	return append(append(plain, quoted...),
		of("uint", "integer", storable[uint]), of("uint64", "integer", storable[uint64]),
		of("time.Duration", "integer", func(r *rand.Rand) time.Duration { return time.Duration(bits(r)) }),
		of("json.Number", "number", func(r *rand.Rand) json.Number { return json.Number(strconv.FormatFloat(float64Value(r), 'g', -1, 64)) }),
		// The format "byte" refuses the empty string, which is a stated limit.
		of("[]byte", "string", func(r *rand.Rand) []byte { return []byte("\xfb" + text(r)) }),
		of("resource.Quantity", "string", func(r *rand.Rand) resource.Quantity {
			q := resource.NewScaledQuantity(bits(r), resource.Scale(r.IntN(28)-9))
			q.Format = pick(r, resource.DecimalSI, resource.BinarySI, resource.DecimalExponent)
			return *q
		}),
		of("intstr.IntOrString", "", func(r *rand.Rand) intstr.IntOrString {
			return pick(r, intstr.FromInt32(integer[int32](r)), intstr.FromString(text(r)))
		}),
		of("metav1.Duration", "string", func(r *rand.Rand) metav1.Duration {
			return metav1.Duration{Duration: time.Duration(pick(r, bits(r), bits(r), math.MaxInt64-r.Int64N(1<<r.IntN(50))))}
		}),
		of("metav1.Time", "string", func(r *rand.Rand) metav1.Time { return metav1.NewTime(instant(r)) }),
		of("metav1.MicroTime", "string", func(r *rand.Rand) metav1.MicroTime { return metav1.NewMicroTime(instant(r)) }),
		of("time.Time", "string", instant),
		of("net.IP", "string", func(r *rand.Rand) net.IP { return address(r).AsSlice() }),
		of("netip.Addr", "string", func(r *rand.Rand) netip.Addr { return address(r).WithZone(pick(r, "", "eth0")) }),
		of("netip.Prefix", "string", func(r *rand.Rand) netip.Prefix {
			a := address(r)
			return netip.PrefixFrom(a, r.IntN(a.BitLen()+1))
		}),
		of("unstructured.Unstructured", "object", func(r *rand.Rand) unstructured.Unstructured {
			return unstructured.Unstructured{Object: map[string]any{"apiVersion": pick(r, "v1", "a.io/v1"), "kind": "K", "spec": text(r)}}
		}),
	)
}
