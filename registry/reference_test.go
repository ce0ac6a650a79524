package registry

import (
	"fmt"
	"strings"
	"testing"
)

func TestReferencesFollowDockersGrammar(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	for text, want := range map[string]string{
		"postgres": "postgres:latest", "index.docker.io/library/postgres:16": "postgres:16", "A/b": "a/b:latest",
		"ghcr.io:443/a/b__c--d:v_1": "ghcr.io:443/a/b__c--d:v_1", "kindest/node" + digest: "kindest/node" + digest,
	} {
		if got, err := ParseReference(text); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "a:", "a:-x", "a:.x", "a//b", "a/:v1", "/a", "-a/b", "a..b", "a___b", "a/../b", "a/B", "a:v1+x", "a: b",
		digest, "a@sha256:abc", "a@sha256:" + digest[1:], strings.Repeat("a", 64), "a:" + strings.Repeat("x", 129),
	} {
		if got, err := ParseReference(text); err == nil {
			t.Errorf("%q was accepted as %v", text, got)
		}
	}
}

func TestNearest(t *testing.T) {
	published := strings.Fields("v1.33.1 v1.33.7 v1.33.12 v1.34.0-rc.1 17.2 17.6 17.10 17.6-alpine 17.2-alpine 3.14 3.14.2 Latest")
	for missing, want := range map[string]string{
		"v1.33.13": "v1.33.12", "v1.33.2": "v1.33.12", "1.33.1": "v1.33.1", "v1.33": "v1.33.12", "v1.33.x": "v1.33.12",
		"v1.34.0": "", "17.9-alpine": "17.6-alpine", "17.99": "17.10", "17.6.0": "17.6", "18": "", "3.15": "", "latest": "Latest",
	} {
		if got := Nearest(missing, published); got != want {
			t.Errorf("%s: got %q, want %q", missing, got, want)
		}
	}
}

func ExampleNearest() {
	fmt.Println(Nearest("v1.33.13", []string{"v1.33.7", "v1.33.12", "v1.34.0"}))
	// Output: v1.33.12
}
