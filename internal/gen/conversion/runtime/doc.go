// Package runtime holds functions that are copied into the generated conversions. Nothing imports it: it is a package so that they are compiled and tested.
//
// They may use only the standard library, and only the language of Go 1.21.
package runtime
